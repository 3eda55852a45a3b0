package org.hawser.internal.core.window;

import java.util.Map;
import java.util.TreeMap;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** The memory that a rank exposes, by address. Only a dynamic window has several regions. */
final class Regions {
  /** {@code base} is the address of the memory's first byte. */
  private record Region(Object memory, long base, long end) {}

  private final TreeMap<Long, Region> byStart = new TreeMap<>();

  void attach(long address, Object memory, long origin, long bytes) {
    Map.Entry<Long, Region> below = byStart.floorEntry(address + Math.max(bytes - 1, 0));
    if (below != null && (below.getValue().end > address || below.getKey() == address)) {
      throw new MpiError(
          ErrorClass.RMA_ATTACH,
          "the memory overlaps the region that is attached at address " + below.getKey());
    }
    byStart.put(address, new Region(memory, address - origin, address + bytes));
  }

  void detach(long address) {
    if (byStart.remove(address) == null) {
      throw new MpiError(ErrorClass.RMA_ATTACH, "no memory is attached at address " + address);
    }
  }

  /** Where the items lie, or null unless regions of one memory hold them all. */
  @Nullable TypedItems find(Access access) {
    Map.Entry<Long, Region> entry = byStart.floorEntry(access.start());
    Region first = entry == null ? null : entry.getValue();
    if (first == null || (access.end() > first.end && !holdsInSeveral(first, access))) {
      return null;
    }
    long origin = access.address() - first.base;
    return new TypedItems(first.memory, origin, access.count(), access.type());
  }

  /** The gaps of a datatype need not be attached. */
  private boolean holdsInSeveral(Region first, Access access) {
    if (covers(first, access.start(), access.end())) {
      return true;
    }
    boolean[] isHeld = {true};
    TypeMap type = access.type();
    type.forEachBlock(
        0,
        type.packedSize(access.count()),
        (offset, length) ->
            isHeld[0] &=
                covers(first, access.address() + offset, access.address() + offset + length));
    return isHeld[0];
  }

  @SuppressWarnings("ReferenceEquality") // Two buffers of a Java program may be equal.
  private boolean covers(Region first, long start, long end) {
    for (long next = start; next < end; ) {
      Map.Entry<Long, Region> entry = byStart.floorEntry(next);
      Region region = entry == null ? null : entry.getValue();
      if (region == null
          || region.end <= next
          || region.memory != first.memory
          || region.base != first.base) {
        return false;
      }
      next = region.end;
    }
    return true;
  }
}
