package org.hawser.internal.bindings.c;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hawser.internal.core.collective.Plan;
import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.match.Operation;
import org.jspecify.annotations.Nullable;

/**
 * The requests that the library's {@code held.c} had when a loan ended, under their own handles.
 */
final class HeldRequests {
  /** The handle of every send that a shortcut has finished. */
  static final int FINISHED = 0xf8000000;

  private static final int FIRST_BYTE = (byte) 0xf4;

  // The words of struct held.
  private static final int HANDLE = 0;
  private static final int COMM = 1;
  private static final int IS_DONE = 2;
  private static final int PLAN = 3;
  private static final int NEXT_STEP = 4;
  private static final int SEQUENCE = 5;
  private static final int ROOM = 6;
  private static final int COUNT = 7;
  private static final int TYPE = 8;
  private static final int TAG = 9;
  private static final int BYTES = 10;
  private static final int SOURCE = 11;
  private static final int WORDS = 16;

  /** The address of their number, which they follow. */
  private final long list;

  private final Plans plans;
  private final Map<Long, CRequest> byHandle = new ConcurrentHashMap<>();

  HeldRequests(long list, Plans plans) {
    this.list = list;
    this.plans = plans;
  }

  static boolean isOne(long handle) {
    return handle >> 24 == FIRST_BYTE;
  }

  /** Until then there is no new loan, so that no handle or plan is used twice. */
  boolean isEmpty() {
    return byHandle.isEmpty();
  }

  @Nullable CRequest find(long handle) {
    return byHandle.get(handle);
  }

  void remove(long handle) {
    byHandle.remove(handle);
  }

  void takeOver() {
    for (long index = 0; index < Native.getLong(list); index++) {
      long held = list + Long.BYTES * (1 + index * WORDS);
      long handle = Native.argument(held, HANDLE);
      if (handle == Abi.REQUEST_NULL) {
        plan(held).finishInNextCall(resume(held, true));
      } else if (handle != 0) {
        byHandle.put(handle, request(held));
      }
    }
  }

  private CRequest request(long held) {
    CComm comm = CComm.of(Native.argument(held, COMM));
    boolean isDone = Native.argument(held, IS_DONE) != 0;
    if (Native.argument(held, PLAN) >= 0) {
      return new CRequest(isDone ? Operation.COMPLETE : resume(held, false), comm);
    }
    int source = (int) Native.argument(held, SOURCE);
    int tag = (int) Native.argument(held, TAG);
    if (isDone) {
      MessageStatus receipt = new MessageStatus(source, tag, Native.argument(held, BYTES), false);
      return new CRequest(RequestState.finished(receipt), comm);
    }
    CBuffer room =
        CBuffer.of(
            Native.argument(held, ROOM), Native.argument(held, COUNT), Native.argument(held, TYPE));
    return Messages.startReceive(room, source, tag, comm);
  }

  private Plan plan(long held) {
    return plans.get((int) Native.argument(held, PLAN));
  }

  private Operation resume(long held, boolean blocks) {
    return plan(held)
        .resume((int) Native.argument(held, NEXT_STEP), Native.argument(held, SEQUENCE), blocks);
  }
}
