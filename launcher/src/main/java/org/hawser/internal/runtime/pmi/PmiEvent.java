package org.hawser.internal.runtime.pmi;

/** What a host tells the supervisor of a native rank, in the same terms for PMI-1 and PMIx. */
public sealed interface PmiEvent {
  /** The bound on what all hosts together bring to one fence. */
  int MAX_FENCE_BYTES = 15 << 20;

  /** It has asked for its rank. */
  record Joined() implements PmiEvent {}

  /** It has been through {@code MPI_Finalize}. */
  record Left() implements PmiEvent {}

  record Aborted(int code) implements PmiEvent {}

  /** {@code problem} continues a sentence that starts with the rank's name. */
  record Broken(String problem) implements PmiEvent {
    static final String SPAWN =
        "called MPI_Comm_spawn, which Hawser does not serve over PMI; run it with --mpi hawser";
  }

  /**
   * All of one host's participants have come to a fence, with this data. When all hosts have, each
   * gets the fence back, with their data joined.
   *
   * @param ranks the participants in order; none for the whole job
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  record Fence(int[] ranks, byte[] data) implements PmiEvent {}
}
