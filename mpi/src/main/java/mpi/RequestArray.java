package mpi;

import static java.util.Objects.requireNonNullElse;
import static org.hawser.internal.error.Arguments.present;

import org.hawser.internal.core.comm.Completions;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** One call on an array of requests, which raises the error of the first that fails. */
final class RequestArray {
  private final @Nullable Request[] requests;
  private final int length;
  private final Completions completions;

  RequestArray(@Nullable Request[] requests) {
    this.length = present(requests, "array of requests").length;
    this.requests = requests;
    RequestState[] pending = new RequestState[length];
    for (int i = 0; i < length; i++) {
      Request request = requests[i];
      pending[i] = (request == null ? MPI.REQUEST_NULL : request).pending;
    }
    this.completions = new Completions(Session.current().engine(), pending);
  }

  boolean hasActive() {
    return completions.hasActive();
  }

  boolean all(boolean waits) {
    boolean isComplete = completions.all(waits);
    completions.throwFirstError();
    return isComplete;
  }

  int any(boolean waits) {
    int index = completions.any(waits);
    completions.throwFirstError();
    return index;
  }

  int[] some(boolean waits) {
    int[] indices = completions.some(waits);
    completions.throwFirstError();
    return indices;
  }

  Status status(int index) {
    Status status =
        index == MPI.UNDEFINED
            ? new Status()
            : requireNonNullElse(requests[index], MPI.REQUEST_NULL)
                .statusOf(completions.receipt(index));
    status.index = index;
    return status;
  }

  Status[] statuses() {
    Status[] statuses = new Status[length];
    for (int i = 0; i < statuses.length; i++) {
      statuses[i] = status(i);
    }
    return statuses;
  }

  Status[] statuses(int[] indices) {
    Status[] statuses = new Status[indices.length];
    for (int i = 0; i < statuses.length; i++) {
      statuses[i] = status(indices[i]);
    }
    return statuses;
  }
}
