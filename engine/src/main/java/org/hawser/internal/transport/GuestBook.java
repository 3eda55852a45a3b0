package org.hawser.internal.transport;

/** Turns the addresses of ranks, which only it can read, into the numbers of a {@link Network}. */
public interface GuestBook {
  /** The bound on an address. */
  int MAX_ADDRESS_BYTES = 4096;

  /**
   * A rank of any job.
   *
   * @param identity the same wherever the rank is known
   * @param processes the replicas that it had when it first gave its address
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  record Entry(long identity, int[] processes) {}

  /** The same on all twins. It may wait for the launcher. */
  byte[] ownAddress();

  Entry read(byte[] address);

  /** The rank with that address, in words for the user. */
  String describe(byte[] address);
}
