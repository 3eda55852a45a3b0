package mpi;

/** A handle that the program can give back. */
public interface Freeable {
  /** Makes this handle null. Operations that have started with it go on. */
  void free() throws MPIException;
}
