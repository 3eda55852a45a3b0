package org.hawser.internal.error;

/** What an error does. A binding extends this for the handlers that a program writes. */
public class ErrorHandler {
  public static final ErrorHandler FATAL = new ErrorHandler();

  /** Does what {@link #FATAL} does, which the standard allows. */
  public static final ErrorHandler ABORT = new ErrorHandler();

  public static final ErrorHandler RETURN = new ErrorHandler();

  protected ErrorHandler() {}

  /**
   * Tells the program of an error on the object that it knows by {@code handle}. Returns the code
   * that the call is to give, which a function may change.
   */
  protected int call(long handle, int code) {
    return code;
  }
}
