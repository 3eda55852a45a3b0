package org.hawser.internal.comm;

import org.hawser.internal.match.Engine;

/**
 * What a status says of a finished operation.
 *
 * @param bytes the size of the data, in which an object counts as one byte
 */
public record Receipt(int source, int tag, long bytes, boolean isCancelled) {
  public static final Receipt EMPTY = ofBytes(0);
  public static final Receipt CANCELLED = new Receipt(Engine.ANY_SOURCE, Engine.ANY_TAG, 0, true);
  public static final Receipt FROM_NOBODY = new Receipt(Ranks.PROC_NULL, Engine.ANY_TAG, 0, false);

  /** For data that came in no message. */
  public static Receipt ofBytes(long bytes) {
    return new Receipt(Engine.ANY_SOURCE, Engine.ANY_TAG, bytes, false);
  }
}
