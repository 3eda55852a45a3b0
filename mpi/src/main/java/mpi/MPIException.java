package mpi;

import org.jspecify.annotations.Nullable;

/** An MPI error. It is unchecked, so programs of both dialects compile. */
public final class MPIException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  public MPIException() {
    this(MPI.ERR_OTHER, null, null);
  }

  public MPIException(String message) {
    this(MPI.ERR_OTHER, message, null);
  }

  public MPIException(Throwable cause) {
    this(MPI.ERR_OTHER, String.valueOf(cause), cause);
  }

  MPIException(int errorClass, @Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
    this.errorClass = errorClass;
  }

  /** The same as the class: Hawser has no finer codes. */
  public int getErrorCode() {
    return errorClass;
  }

  /** One of {@code MPI.ERR_...}. */
  public int getErrorClass() {
    return errorClass;
  }
}
