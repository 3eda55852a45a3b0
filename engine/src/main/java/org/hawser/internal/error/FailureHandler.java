package org.hawser.internal.error;

/** Ends the job for a fault that the program must not be able to catch. */
public interface FailureHandler {
  /** In a real process this never returns. Callers throw the result, which tests rely on. */
  JobFailure fail(String reason);
}
