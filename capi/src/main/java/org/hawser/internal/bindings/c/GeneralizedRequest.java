package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.match.Latch;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.CFunctions;
import org.hawser.internal.session.Session;

/** A request that the program completes itself, and for which its callbacks answer. */
final class GeneralizedRequest extends CRequest {
  private final Latch latch;
  private final long onQuery;
  private final long onFree;
  private final long onCancel;
  private final long state;
  private boolean isFortran;
  private volatile boolean isComplete;

  /** Its handle, if the program freed it before it was complete; else 0. */
  private long abandoned;

  GeneralizedRequest(long onQuery, long onFree, long onCancel, long state) {
    Latch completion = new Latch();
    super(completion, CComm.noObject());
    this.latch = completion;
    this.onQuery = onQuery;
    this.onFree = onFree;
    this.onCancel = onCancel;
    this.state = state;
  }

  static GeneralizedRequest from(CRequest request) {
    if (request instanceof GeneralizedRequest general) {
      return general;
    }
    throw new MpiError(ErrorClass.REQUEST, "the request is not a generalized one");
  }

  /** Its callbacks take every argument by reference, and return their error in a last one. */
  void useFortran() {
    isFortran = true;
  }

  void complete() {
    long handle;
    synchronized (this) {
      isComplete = true;
      handle = abandoned;
    }
    Session.current().engine().exclusively(latch::open);
    if (handle != 0) {
      Requests.release(handle);
    }
  }

  /** Returns whether it can be released at once. */
  synchronized boolean abandon(long handle) {
    abandoned = isComplete ? 0 : handle;
    return isComplete;
  }

  @Override
  void report(boolean wasActive, MessageStatus receipt, long status) {
    try (Arena arena = Arena.ofConfined()) {
      long real =
          Statuses.isIgnored(status)
              ? arena.allocate(Abi.STATUS_BYTES, Long.BYTES).address()
              : status;
      Statuses.write(real, receipt);
      call(onQuery, "query function", state, real);
    }
  }

  @Override
  void cancel() {
    try (Arena arena = Arena.ofConfined()) {
      int flag = isComplete ? 1 : 0;
      long argument = isFortran ? arena.allocateFrom(ValueLayout.JAVA_INT, flag).address() : flag;
      call(onCancel, "cancel function", state, argument);
    }
  }

  @Override
  void onRelease() {
    call(onFree, "free function", state);
  }

  private void call(long function, String role, long... arguments) {
    if (function == 0) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      long error = arena.allocate(ValueLayout.JAVA_INT).address();
      long[] withError = Arrays.copyOf(arguments, arguments.length + 1);
      withError[arguments.length] = error;
      long result = CFunctions.call(function, withError);
      CodedError.checkCallback(isFortran ? Native.getInt(error) : result, role);
    }
  }
}
