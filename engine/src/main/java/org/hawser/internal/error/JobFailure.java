package org.hawser.internal.error;

/** Unwinds a process whose job a {@link FailureHandler} has ended. */
public final class JobFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public JobFailure(String message) {
    super(message);
  }
}
