package org.hawser.mpi;

import org.hawser.internal.error.MpiError;
import org.hawser.internal.values.ValueError;

/** Turns the errors of the layers below into this package's exceptions. */
final class Exceptions {
  private Exceptions() {}

  /** Any other exception is returned as it is. */
  static RuntimeException of(String call, RuntimeException thrown) {
    if (thrown instanceof ValueError) {
      return new MessageException(call + ": " + thrown.getMessage(), thrown.getCause());
    }
    if (!(thrown instanceof MpiError error)) {
      return thrown;
    }
    String text = call + ": " + error.getMessage();
    return switch (error.errorClass()) {
      case PROC_FAILED, PROC_FAILED_PENDING, REVOKED -> new RankFailureException(text);
      case TYPE, TRUNCATE, COUNT, CONVERSION -> new MessageException(text, error.getCause());
      case ARG, RANK, ROOT, TAG, DIMS, BUFFER, COMM -> new IllegalArgumentException(text);
      default ->
          error.getCause() instanceof RuntimeException ofLambda
              ? of(call, ofLambda)
              : new IllegalStateException(text, error.getCause());
    };
  }
}
