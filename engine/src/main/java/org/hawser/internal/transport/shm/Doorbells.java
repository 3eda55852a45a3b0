package org.hawser.internal.transport.shm;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.hawser.internal.collection.LongQueue;
import org.hawser.internal.transport.Network;

/**
 * How a process learns that another has made a ring towards it. Each process has a row:
 *
 * <pre>
 * | bell: 1 | one byte for each caller | padding to a line |
 * </pre>
 *
 * A caller sets its own byte and then the bell. Rows skip the first line of every page, where any
 * process may write a zero to give the page storage without erasing a call.
 */
final class Doorbells {
  private static final int PAGE_BYTES = 4096;
  private static final int USABLE_PAGE_BYTES = PAGE_BYTES - RingGeometry.LINE_BYTES;

  private final ByteBuffer rows;
  private final int processes;
  private final int self;
  private final int ownBellAt;
  private final boolean[] noticed;
  private final LongQueue callers = new LongQueue();

  Doorbells(SharedMemory memory, int processes, int self) throws IOException {
    long bytes = bytesFor(processes);
    for (long page = 0; page < bytes; page += PAGE_BYTES) {
      memory.reserve(page, 1);
    }
    this.rows = memory.segment().asSlice(0, bytes).asByteBuffer();
    this.processes = processes;
    this.self = self;
    this.ownBellAt = byteAt(self, 0);
    this.noticed = new boolean[processes];
  }

  static long bytesFor(int processes) {
    return Math.ceilDiv((long) processes * rowBytes(processes), USABLE_PAGE_BYTES) * PAGE_BYTES;
  }

  void ring(int process) {
    VarHandle.releaseFence();
    rows.put(byteAt(process, 1 + self), (byte) 1);
    VarHandle.releaseFence();
    rows.put(byteAt(process, 0), (byte) 1);
  }

  /** Erases all calls to a process that has ended, and its call to this one. */
  void forget(int process) {
    for (int column = 0; column <= processes; column++) {
      rows.put(byteAt(process, column), (byte) 0);
    }
    rows.put(byteAt(self, 1 + process), (byte) 0);
    noticed[process] = false;
  }

  int nextCaller() {
    byte bell = rows.get(ownBellAt);
    VarHandle.acquireFence();
    if (bell != 0) {
      collectCallers();
    }
    return callers.isEmpty() ? Network.NO_CALLER : (int) callers.remove();
  }

  /** Where the byte is in the shared memory that callers set. */
  int bellAt() {
    return ownBellAt;
  }

  private void collectCallers() {
    rows.put(ownBellAt, (byte) 0);
    VarHandle.fullFence();
    for (int caller = 0; caller < processes; caller++) {
      if (!noticed[caller] && rows.get(byteAt(self, 1 + caller)) != 0) {
        noticed[caller] = true;
        callers.add(caller);
      }
    }
    VarHandle.acquireFence();
  }

  private int byteAt(int row, int column) {
    int position = row * rowBytes(processes) + column;
    return position + (position / USABLE_PAGE_BYTES + 1) * RingGeometry.LINE_BYTES;
  }

  private static int rowBytes(int processes) {
    return Math.ceilDiv(1 + processes, RingGeometry.LINE_BYTES) * RingGeometry.LINE_BYTES;
  }
}
