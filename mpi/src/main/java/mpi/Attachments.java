package mpi;

import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.core.window.Window;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * The buffers of a dynamic window. A Java program cannot name an address, so each buffer gets the
 * displacements that follow those of the last one still attached.
 */
final class Attachments {
  private record Attached(Buffer buffer, long start, long end) {}

  private final List<Attached> regions = new ArrayList<>();

  synchronized void attach(Window window, Buffer buffer, int size) {
    Object memory = WinMemory.memoryOf(buffer);
    long bytes = WinMemory.bytesOf(buffer, size);
    if (bytes > Memory.sizeOf(memory)) {
      throw new MpiError(
          ErrorClass.SIZE, "the size is " + size + ", but the buffer holds " + buffer.capacity());
    } else if (indexOf(buffer) >= 0) {
      throw new MpiError(ErrorClass.RMA_ATTACH, "the buffer is attached already");
    }
    long start = regions.isEmpty() ? 0 : regions.getLast().end;
    window.attach(start, memory, 0, bytes);
    regions.add(new Attached(buffer, start, start + Math.max(bytes, 1)));
  }

  synchronized void detach(Window window, Buffer buffer) {
    window.checkDynamic();
    int index = indexOf(buffer);
    if (index < 0) {
      throw new MpiError(ErrorClass.RMA_ATTACH, "the buffer is not attached");
    }
    window.detach(regions.remove(index).start);
  }

  @SuppressWarnings("ReferenceEquality") // Buffers are equal when their contents are.
  private int indexOf(Buffer buffer) {
    int index = regions.size() - 1;
    while (index >= 0 && regions.get(index).buffer != buffer) {
      index--;
    }
    return index;
  }
}
