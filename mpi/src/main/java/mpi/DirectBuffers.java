package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.core.comm.Items;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.memory.HostHeaps;
import org.hawser.internal.session.Session;

/**
 * The direct buffers that {@code MPI.newByteBuffer} and its like have made. A datatype with
 * negative displacements is used on a slice, and reaches into the buffer that the slice was cut
 * from, which the JDK does not reveal.
 */
final class DirectBuffers {
  private static final int FEWEST_TO_SWEEP = 64;

  /** A smaller message is sent eagerly, and the shared heap takes time to open. */
  private static final int SMALLEST_SHARED_BYTES = 128 << 10;

  private static final List<WeakReference<ByteBuffer>> made = new ArrayList<>();
  private static int sweepAt = FEWEST_TO_SWEEP;

  private DirectBuffers() {}

  static ByteBuffer allocate(int capacity, int elementBytes) {
    if (capacity > Integer.MAX_VALUE / elementBytes) {
      throw new IllegalArgumentException(
          capacity + " elements are too many for a buffer: use an array or a MemorySegment");
    }
    int bytes = capacity * elementBytes;
    // A segment gives no buffer of the very largest sizes.
    ByteBuffer buffer =
        bytes < SMALLEST_SHARED_BYTES || bytes > Integer.MAX_VALUE - 8
            ? ByteBuffer.allocateDirect(bytes)
            : heaps().allocateForMessages(bytes).asByteBuffer();
    remember(buffer);
    return buffer.order(BufferOrder.ORDER);
  }

  static HostHeaps heaps() {
    Session session = Session.current();
    return session.isRunning() ? session.engine().heaps() : HostHeaps.NONE;
  }

  /**
   * The items of a datatype that reaches below the start of {@code slice}, which is {@code view}.
   */
  static Items reachingBack(
      Buffer slice, MemorySegment view, long origin, long count, TypeMap type) {
    if (slice.hasArray()) {
      return Items.of(BufferOrder.view(slice.array(), slice), origin + view.address(), count, type);
    }
    MemorySegment whole = view.isNative() ? containing(view) : view;
    return Items.of(
        BufferOrder.view(whole, slice), origin + view.address() - whole.address(), count, type);
  }

  private static synchronized void remember(ByteBuffer buffer) {
    if (made.size() >= sweepAt) {
      made.removeIf(reference -> reference.refersTo(null));
      sweepAt = 2 * made.size() + FEWEST_TO_SWEEP;
    }
    made.add(new WeakReference<>(buffer));
  }

  private static synchronized MemorySegment containing(MemorySegment view) {
    for (WeakReference<ByteBuffer> reference : made) {
      ByteBuffer buffer = reference.get();
      if (buffer != null) {
        MemorySegment whole = MemorySegment.ofBuffer(buffer.duplicate().clear());
        if (whole.asOverlappingSlice(view).isPresent()) {
          return whole;
        }
      }
    }
    return view;
  }
}
