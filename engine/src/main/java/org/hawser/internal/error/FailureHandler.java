package org.hawser.internal.error;

/** Ends the job for a fault that the program must not be able to catch. */
public interface FailureHandler {
  /** In a real process this never returns. Callers throw the result, which tests rely on. */
  JobFailure fail(String reason);

  /** Ends only this replica. {@code reason} continues a sentence that starts with its name. */
  default JobFailure withdraw(String reason) {
    return fail("a replica " + reason);
  }
}
