package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.PartitionedReceive;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;

/** A request behind its handle. */
class CRequest {
  final RequestState pending;

  CRequest(RequestState pending, Subject subject) {
    this.pending = pending.reportingTo(subject.errors);
  }

  CRequest(Operation operation, Subject subject) {
    this(new RequestState(operation), subject);
  }

  final void await(long status) {
    boolean wasActive = pending.isActive();
    MessageStatus receipt;
    try {
      receipt = pending.await(Session.current().engine());
    } catch (MpiError e) {
      Statuses.write(status, pending.receiptOfFailure());
      throw e;
    }
    report(wasActive, receipt, status);
  }

  final boolean test(long status) {
    return poll(true, status);
  }

  final boolean peek(long status) {
    return poll(false, status);
  }

  private boolean poll(boolean completes, long status) {
    boolean wasActive = pending.isActive();
    Engine engine = Session.current().engine();
    MessageStatus receipt = completes ? pending.test(engine) : pending.peek(engine);
    if (receipt != null) {
      report(wasActive, receipt, status);
    }
    return receipt != null;
  }

  void report(boolean wasActive, MessageStatus receipt, long status) {
    if (wasActive) {
      Statuses.write(status, receipt);
      if (pending instanceof PartitionedReceive) {
        Statuses.writeError(status, Abi.SUCCESS); // Programs expect it of MPICH.
      }
    } else {
      Statuses.writeEmpty(status);
    }
  }

  void cancel() {
    pending.cancel();
  }

  /** Runs when the program has lost its handle. */
  void onRelease() {
    // Most requests hold nothing of the program's.
  }
}
