package mpi;

/** What an error does: one of {@code MPI.ERRORS_...}. */
public final class Errhandler {
  static final Errhandler FATAL = new Errhandler("MPI.ERRORS_ARE_FATAL");
  static final Errhandler ABORT = new Errhandler("MPI.ERRORS_ABORT");
  static final Errhandler RETURN = new Errhandler("MPI.ERRORS_RETURN");

  private final String name;

  private Errhandler(String name) {
    this.name = name;
  }

  @Override
  public String toString() {
    return name;
  }
}
