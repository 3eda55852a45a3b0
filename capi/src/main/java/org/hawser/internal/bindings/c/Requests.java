package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.RequestState;

/** The handles of requests, and the calls on one request. */
final class Requests {
  private static final Handles<CRequest> HANDLES = new Handles<>(Category.REQUEST);

  private Requests() {}

  static CRequest of(long handle) {
    return handle == Abi.REQUEST_NULL
        ? new CRequest(new RequestState(null), CComm.noObject())
        : live(handle);
  }

  private static CRequest live(long handle) {
    if (handle == HeldRequests.FINISHED) {
      return new CRequest(RequestState.finished(MessageStatus.EMPTY), CComm.noObject());
    }
    CRequest held = Shortcuts.findRequest(handle);
    return held != null ? held : HANDLES.get(handle);
  }

  static long register(CRequest request) {
    return HANDLES.add(request);
  }

  static void await(Pointer handle, long status) {
    CRequest request = of(handle.get());
    try {
      request.await(status);
    } finally {
      releaseIfOver(request, handle, 0);
    }
  }

  /** A request that fails is done too. */
  static void test(Pointer handle, Pointer done, long status) {
    CRequest request = of(handle.get());
    try {
      boolean _ = request.test(status);
    } finally {
      done.set(!request.pending.isActive());
      releaseIfOver(request, handle, 0);
    }
  }

  static void start(int count, Pointer handles) {
    for (long handle : handles.longs(count)) {
      live(handle).pending.start();
    }
  }

  static void cancel(Pointer handle) {
    live(handle.get()).cancel();
  }

  static void free(Pointer handle) {
    CRequest request = live(handle.get());
    if (!request.pending.isNull()) {
      request.pending.free();
    }
    releaseIfOver(request, handle, 0);
  }

  static void releaseIfOver(CRequest request, Pointer handles, int index) {
    long handle = handles.get(index);
    if (request.pending.isNull() && handle != Abi.REQUEST_NULL) {
      handles.set(index, Abi.REQUEST_NULL);
      // A generalized request that is freed early is yet to be completed by its handle.
      if (!(request instanceof GeneralizedRequest general) || general.abandon(handle)) {
        release(handle);
      }
    }
  }

  static void release(long handle) {
    if (HeldRequests.isOne(handle)) {
      Shortcuts.opened().held.remove(handle);
    } else if (handle != HeldRequests.FINISHED) {
      HANDLES.remove(handle).onRelease();
    }
  }
}
