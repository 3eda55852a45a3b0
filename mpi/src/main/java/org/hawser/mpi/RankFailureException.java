package org.hawser.mpi;

/**
 * A rank that a call needs has died, or another has {@linkplain Communicator#revoke revoked} the
 * communicator. Only a job under {@code --with-ft ulfm}, or a {@link RankPool}, lives to see it.
 */
public final class RankFailureException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RankFailureException(String message) {
    super(message);
  }
}
