package org.hawser.internal.error;

/**
 * The error handler of one communicator, window or file.
 *
 * <p>An error goes to the scope of the object that the call is made on. There are three exceptions.
 * That of a request goes to the object that the request was started on, and so {@linkplain
 * MpiError#in names its scope}. Opening or deleting a file uses the session's scope for files. A
 * call that has no valid object uses the scope of {@code COMM_WORLD}, or in C that of {@code
 * COMM_SELF} if the program has set it.
 */
public final class ErrorScope {
  private volatile ErrorHandler handler;
  private volatile long handle;

  private ErrorScope(ErrorHandler handler) {
    this.handler = handler;
  }

  /** For a predefined communicator, and for a window, which inherits nothing. */
  public static ErrorScope fatal() {
    return new ErrorScope(ErrorHandler.FATAL);
  }

  public static ErrorScope returning() {
    return new ErrorScope(ErrorHandler.RETURN);
  }

  public static ErrorScope with(ErrorHandler handler) {
    return new ErrorScope(handler);
  }

  /** For a communicator or a file that is made from this one's. Later changes do not reach it. */
  public ErrorScope inherited() {
    return new ErrorScope(handler);
  }

  public ErrorHandler handler() {
    return handler;
  }

  public void setHandler(ErrorHandler handler) {
    this.handler = handler;
  }

  /** Sets the number by which the program's own handlers know the object. */
  public void setHandle(long handle) {
    this.handle = handle;
  }

  /** Whether a call reports its error to the program. Otherwise the caller must end the job. */
  public boolean survives() {
    ErrorHandler current = handler;
    return !current.equals(ErrorHandler.FATAL) && !current.equals(ErrorHandler.ABORT);
  }

  /** Gives an error that it {@link #survives} to the handler. See {@link ErrorHandler#call}. */
  public int tell(int code) {
    return handler.call(handle, code);
  }
}
