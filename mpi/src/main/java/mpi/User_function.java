package mpi;

/** What a program's own reduction does, in the mpiJava dialect. */
public abstract class User_function {
  public User_function() {}

  /**
   * Sets {@code inoutvec} to {@code invec op inoutvec}, where the first is from the lower ranks.
   */
  public abstract void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
      throws MPIException;
}
