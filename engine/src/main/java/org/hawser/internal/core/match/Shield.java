package org.hawser.internal.core.match;

import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.replication.stream.Incoming;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a payload out of a receive's buffer until the program asks for it. Some programs, BLACS
 * among them, post a receive and then send from its buffer, trusting that the answer cannot come
 * first. With replicas it can: a twin may have asked.
 */
final class Shield implements Incoming.Sink {
  private final Incoming.Sink sink;
  private final long sentBytes;
  private @Nullable Object kept;
  private long keptBytes;
  private boolean isLifted;

  Shield(Incoming.Sink sink, long sentBytes) {
    this.sink = sink;
    this.sentBytes = sentBytes;
  }

  @Override
  public void accept(long position, Object packed, long offset, long bytes) {
    if (isLifted) {
      sink.accept(position, packed, offset, bytes);
    } else if (bytes > 0) {
      kept = kept == null ? Primitive.BYTE.newArray(sentBytes) : kept;
      Memory.copy(packed, offset, kept, position, bytes);
      keptBytes = position + bytes;
    }
  }

  @Override
  public void onReceived(Incoming message) {
    sink.onReceived(message);
  }

  void lift() {
    isLifted = true;
    if (kept != null) {
      sink.accept(0, kept, 0, keptBytes);
      kept = null;
    }
  }
}
