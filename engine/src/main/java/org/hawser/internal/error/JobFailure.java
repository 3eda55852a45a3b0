package org.hawser.internal.error;

/** The job cannot go on, whatever the program's error handlers say: twins diverged, say. */
public final class JobFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public JobFailure(String message) {
    super(message);
  }

  public JobFailure(String message, Throwable cause) {
    super(message, cause);
  }
}
