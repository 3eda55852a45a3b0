package mpi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.hawser.internal.core.window.Flavor;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Reversed;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * What a rank gives a window. {@code bytes} and {@code unit} may be wrong; the window checks them.
 */
record WinMemory(Flavor flavor, Object memory, long bytes, long unit) {
  static WinMemory dynamic() {
    return new WinMemory(Flavor.DYNAMIC, MemorySegment.NULL, 0, 1);
  }

  /**
   * Programs name sizes beyond their buffers, on ranks that nobody accesses. So the window ends
   * with the buffer, and it is an access beyond it that fails.
   */
  static WinMemory of(@Nullable Buffer base, int size, int dispUnit) {
    Object memory = memoryOf(base);
    long bytes = Math.min(bytesOf(base, size), Memory.sizeOf(memory));
    return new WinMemory(Flavor.CREATED, memory, bytes, bytesOf(base, dispUnit));
  }

  /**
   * The constructor has no way to return memory, so {@code base} serves as that. Only an empty one,
   * which nobody can mistake for the window, is a mere hint at the kind of element.
   */
  static WinMemory allocated(@Nullable Buffer base, int size, int dispUnit, int flavor) {
    if (flavor != Win.FLAVOR_PRIVATE && flavor != Win.FLAVOR_SHARED) {
      throw new MpiError(
          ErrorClass.RMA_FLAVOR,
          "the flavor is " + flavor + ", not FLAVOR_PRIVATE or FLAVOR_SHARED");
    }
    long bytes = bytesOf(base, size);
    Object given = memoryOf(base);
    if (base != null && base.capacity() > 0 && base.capacity() < size) {
      throw new MpiError(
          ErrorClass.SIZE,
          ("the size is " + size + ", but the buffer holds " + base.capacity())
              + ", so it cannot be the window; give one with room, or an empty one");
    }
    return new WinMemory(
        flavor == Win.FLAVOR_SHARED ? Flavor.SHARED : Flavor.ALLOCATED,
        bytes <= Memory.sizeOf(given) ? given : allocate(bytes),
        bytes,
        bytesOf(base, dispUnit));
  }

  static Object memoryOf(@Nullable Buffer base) {
    return Buffers.memory(base, 0, Types.BYTE, true);
  }

  static long bytesOf(@Nullable Buffer base, int elements) {
    return base == null ? elements : Buffers.origin(base, elements);
  }

  long address() {
    return Reversed.unwrap(memory) instanceof MemorySegment segment && segment.isNative()
        ? segment.address()
        : 0;
  }

  private static MemorySegment allocate(long bytes) {
    try {
      MemorySegment shared = DirectBuffers.heaps().allocateShared(bytes);
      return shared != null ? shared : Arena.ofAuto().allocate(bytes, Long.BYTES);
    } catch (OutOfMemoryError e) {
      throw new MpiError(
          ErrorClass.NO_MEM, "there is no room for a window of " + bytes + " bytes", e);
    }
  }
}
