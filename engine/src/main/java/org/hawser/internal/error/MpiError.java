package org.hawser.internal.error;

/**
 * A call was wrong or could not be done. The message gives the cause and the values; the language
 * binding adds the call's name and applies the error handler.
 */
public final class MpiError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorClass errorClass;

  public MpiError(ErrorClass errorClass, String message) {
    super(message);
    this.errorClass = errorClass;
  }

  public MpiError(ErrorClass errorClass, String message, Throwable cause) {
    super(message, cause);
    this.errorClass = errorClass;
  }

  public ErrorClass errorClass() {
    return errorClass;
  }
}
