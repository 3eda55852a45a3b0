package org.hawser.internal.collective;

/**
 * The patterns of messages. Each message names its pattern, so that ranks notice a disagreement.
 */
enum Algorithm {
  BARRIER_DISSEMINATION,
  BCAST_BINOMIAL,
  BCAST_SCATTER_RING,
  GATHER_LINEAR,
  GATHER_BINOMIAL,
  SCATTER_LINEAR,
  SCATTER_BINOMIAL,
  ALLGATHER_RING,
  ALLGATHER_BRUCK,
  ALLTOALL_PAIRWISE,
  ALLTOALL_BRUCK,
  ALLTOALL_SWAP,
  REDUCE_BINOMIAL,
  REDUCE_SCATTER_GATHER,
  ALLREDUCE_DOUBLING,
  ALLREDUCE_RABENSEIFNER,
  ALLREDUCE_RING,
  REDUCE_SCATTER_ALLREDUCE,
  REDUCE_SCATTER_PAIRWISE,
  SCAN_DOUBLING,
  EXSCAN_SHIFT,
  NEIGHBOR_EXCHANGE,
  BETWEEN_GROUPS;

  /** The same in every process. */
  final int fingerprint = name().hashCode();
}
