package org.hawser.internal.core.comm;

import org.hawser.internal.core.collective.RankLocations;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * A rank's way to the ranks of other jobs. Each of those gets an engine rank here, which means
 * nothing elsewhere. Its <em>identity</em>, the sum of its job and its rank there, names it
 * everywhere.
 */
public interface Gateway {
  /** For a job that stays by itself. */
  Gateway NONE = new Gateway() {};

  /** What is known of the ranks of this job, and of those admitted. */
  default RankLocations locations() {
    return RankLocations.UNIFORM;
  }

  default long job() {
    return 0;
  }

  default long identityOfGuest(int engineRank) {
    throw isolated();
  }

  /** The engine rank of an admitted rank, or -1. */
  default int findGuest(long identity) {
    return -1;
  }

  /** Lets this user's other jobs call from now on, and says where. Zeros may be appended. */
  default byte[] address() {
    throw isolated();
  }

  /** The engine rank of the rank with that address. Call {@link #address} first. */
  default int admit(byte[] address) {
    throw isolated();
  }

  /** Returns the next key, which is negative. Call {@link #address} first. */
  default long openPort() {
    throw isolated();
  }

  default void closePort(long key) {
    throw isolated();
  }

  /** Asks the rank at {@code address} about its port, and throws unless that is open. */
  default void checkPort(byte[] address, long key) {
    throw isolated();
  }

  private static MpiError isolated() {
    return new MpiError(ErrorClass.UNSUPPORTED_OPERATION, "this job cannot reach others");
  }
}
