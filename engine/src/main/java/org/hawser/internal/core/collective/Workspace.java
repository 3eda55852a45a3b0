package org.hawser.internal.core.collective;

import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.datatype.ForeignPacks;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * What all the teams of one engine share: a bounded stock of temporary arrays, the tuning, and what
 * it knows of the other processes.
 */
public final class Workspace {
  private static final int MOST_ARRAYS = 16;
  private static final long MOST_BYTES = 64L << 20;

  final Engine engine;
  final Tuning tuning;
  final RankLocations locations;
  public final ForeignPacks foreignPacks = new ForeignPacks();

  /** Oldest first. */
  private final List<Object> spare = new ArrayList<>();

  private long spareBytes;

  public Workspace(Engine engine, RankLocations locations) {
    this(engine, Tuning.BY_SIZE, locations);
  }

  Workspace(Engine engine, Tuning tuning, RankLocations locations) {
    this.locations = locations;
    this.engine = engine;
    this.tuning = tuning;
  }

  static boolean fits(Object array, Primitive kind, long bytes) {
    return Primitive.ofArray(array) == kind && Memory.sizeOf(array) >= bytes;
  }

  /** An array of at least {@code bytes}, with any contents. */
  synchronized Object take(Primitive kind, long bytes) {
    for (int i = spare.size() - 1; i >= 0; i--) {
      if (fits(spare.get(i), kind, bytes)) {
        return remove(i);
      }
    }
    return zeros(kind, bytes);
  }

  static Object zeros(Primitive kind, long bytes) {
    try {
      return kind.newArray(bytes);
    } catch (OutOfMemoryError e) {
      throw new MpiError(
          ErrorClass.NO_MEM,
          "the heap has no room for a temporary of " + bytes + " bytes; give it more with -Xmx",
          e);
    }
  }

  synchronized void give(Object array) {
    long bytes = Memory.sizeOf(array);
    if (bytes <= MOST_BYTES) {
      spare.add(array);
      spareBytes += bytes;
      while (spare.size() > MOST_ARRAYS || spareBytes > MOST_BYTES) {
        remove(0);
      }
    }
  }

  private Object remove(int index) {
    Object array = spare.remove(index);
    spareBytes -= Memory.sizeOf(array);
    return array;
  }
}
