package org.hawser.internal.core.comm;

import org.hawser.internal.core.collective.RankLocations;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * A process's way to the processes of other jobs. Each of those gets an engine rank here, which
 * means nothing elsewhere; its job and its rank in that job name it everywhere.
 */
public interface Gateway {
  /** Addresses are padded to this size. */
  int ADDRESS_BYTES = 288;

  /** For a job that stays by itself. */
  Gateway NONE = new Gateway() {};

  /** What is known of the processes of this job, and of those admitted. */
  default RankLocations locations() {
    return RankLocations.UNIFORM;
  }

  default long jobOf(int engineRank) {
    return 0;
  }

  default int rankInJob(int engineRank) {
    return engineRank;
  }

  /** The engine rank of an admitted process whose job and rank add up to that, or -1. */
  default int findGuest(long identity) {
    return -1;
  }

  /** Lets this user's other jobs call from now on, and says where. */
  default byte[] address() {
    throw isolated();
  }

  /** The engine rank of the process with that address. */
  default int admit(byte[] address) {
    throw isolated();
  }

  /** Port keys are negative. */
  default void setPortOpen(long key, boolean isOpen) {
    throw isolated();
  }

  /** Asks the process at {@code address} about its port, and throws unless that is open. */
  default void checkPort(byte[] address, long key) {
    throw isolated();
  }

  private static MpiError isolated() {
    return new MpiError(ErrorClass.UNSUPPORTED_OPERATION, "this job cannot reach others");
  }
}
