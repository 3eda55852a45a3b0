package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.Completions;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.comm.SpecialRanks;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** One call that waits for, or tests, an array of requests. */
final class CRequestArray {
  private final Pointer handles;
  private final CRequest[] requests;
  private final boolean[] wasActive;
  private final Completions completions;

  private final boolean onlyPeeks;

  CRequestArray(int count, Pointer handles) {
    this(count, handles, false);
  }

  private CRequestArray(int count, Pointer handles, boolean onlyPeeks) {
    long[] given = handles.longs(count);
    this.onlyPeeks = onlyPeeks;
    this.handles = handles;
    this.requests = new CRequest[count];
    this.wasActive = new boolean[count];
    RequestState[] pending = new RequestState[count];
    for (int i = 0; i < count; i++) {
      requests[i] = Requests.of(given[i]);
      pending[i] = requests[i].pending;
      wasActive[i] = pending[i].isActive();
    }
    this.completions = new Completions(Session.current().engine(), pending, onlyPeeks);
  }

  /** One that leaves the requests as they are. */
  static CRequestArray toPeek(int count, Pointer handles) {
    return new CRequestArray(count, handles, true);
  }

  /** Here and below, a call that has nowhere to say whether it is {@code done} waits. */
  void all(@Nullable Pointer done, long statuses) {
    checkPresent(statuses);
    boolean isDone = completions.all(done == null);
    if (done != null) {
      done.set(isDone);
    }
    if (isDone) {
      int[] indices = new int[requests.length];
      for (int i = 0; i < indices.length; i++) {
        indices[i] = i;
      }
      concludeAll(indices, statuses);
    }
  }

  void any(@Nullable Pointer done, Pointer which, long status) {
    int index = completions.any(done == null);
    which.set(index == SpecialRanks.UNDEFINED ? Abi.UNDEFINED : index);
    if (done != null) {
      done.set(index != SpecialRanks.UNDEFINED || !completions.hasActive());
    }
    if (!completions.hasActive()) {
      Statuses.writeEmpty(status);
    } else if (index != SpecialRanks.UNDEFINED) {
      conclude(index, status);
    }
  }

  void some(boolean waits, Pointer count, Pointer indices, long statuses) {
    checkPresent(statuses);
    if (requests.length > 0) {
      indices.required();
    }
    int[] completed = completions.some(waits);
    count.set(completions.hasActive() ? completed.length : Abi.UNDEFINED);
    indices.setAll(completed, completed.length);
    for (int i = 0; i < completed.length; i++) {
      Statuses.writeError(Statuses.at(statuses, i), Abi.SUCCESS); // mpi4py expects it of MPICH.
    }
    concludeAll(completed, statuses);
  }

  private void checkPresent(long statuses) {
    if (requests.length > 0) {
      Statuses.orIgnored(statuses, "statuses");
    }
  }

  /** Only if one fails does each status get an error code. */
  private void concludeAll(int[] indices, long statuses) {
    int[] codes = new int[indices.length];
    CodedError first = null;
    for (int i = 0; i < indices.length; i++) {
      try {
        conclude(indices[i], Statuses.at(statuses, i));
      } catch (MpiError | CodedError e) {
        String reason = "request " + indices[i] + ": " + e.getMessage();
        ErrorScope scope = CComm.noObject().errors;
        if (e instanceof MpiError error) {
          scope = error.scopeOr(scope);
          codes[i] = ErrorCodes.record(error.errorClass(), reason);
        } else {
          codes[i] = ((CodedError) e).code;
        }
        first = first == null ? new CodedError(scope, Abi.ERR_IN_STATUS, reason) : first;
      }
    }
    if (first != null) {
      for (int i = 0; i < indices.length; i++) {
        Statuses.writeError(Statuses.at(statuses, i), codes[i]);
      }
      throw first;
    }
  }

  private void conclude(int index, long status) {
    try {
      requests[index].report(wasActive[index], completions.receipt(index), status);
    } finally {
      if (!onlyPeeks) {
        Requests.releaseIfOver(requests[index], handles, index);
      }
    }
    MpiError error = completions.error(index);
    if (error != null) {
      throw error;
    }
  }
}
