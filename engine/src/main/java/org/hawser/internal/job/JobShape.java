package org.hawser.internal.job;

import java.util.Arrays;

/**
 * How many ranks a job has, and how many replicas each. Process {@code p} is replica {@code p /
 * ranks} of rank {@code p % ranks}; the numbers of absent replicas are skipped.
 */
public final class JobShape {
  /** The bound on {@link #processLimit}, which sizes every table by process. */
  public static final int MAX_PROCESSES = 1 << 16;

  private final int[] replicasByRank;
  private final int processLimit;
  private final boolean isResumable;
  private final boolean survivesRanks;

  /** Makes the shape in which rank {@code r} has {@code replicasByRank[r]} replicas. */
  public JobShape(int[] replicasByRank) {
    this(replicasByRank, false);
  }

  /** A job that {@code isResumable} may go on from a checkpoint, with other numbers of replicas. */
  public JobShape(int[] replicasByRank, boolean isResumable) {
    this(replicasByRank, isResumable, false);
  }

  public JobShape(int[] replicasByRank, boolean isResumable, boolean survivesRanks) {
    this.isResumable = isResumable;
    this.survivesRanks = survivesRanks;
    long most = 0;
    for (int replicas : replicasByRank) {
      if (replicas < 1) {
        throw new IllegalArgumentException("a rank needs a replica, not " + replicas);
      }
      most = Math.max(most, replicas);
    }
    long limit = most * replicasByRank.length;
    if (limit < 1 || limit > MAX_PROCESSES) {
      throw new IllegalArgumentException(
          "a job has 1 to " + MAX_PROCESSES + " processes, not " + limit);
    }
    this.replicasByRank = replicasByRank.clone();
    this.processLimit = (int) limit;
  }

  public static JobShape uniform(int ranks, int replicas) {
    int[] replicasByRank = new int[ranks];
    Arrays.fill(replicasByRank, replicas);
    return new JobShape(replicasByRank);
  }

  public int ranks() {
    return replicasByRank.length;
  }

  public int replicas(int rank) {
    return replicasByRank[rank];
  }

  /** Whether any rank has more than one replica. */
  public boolean isReplicated() {
    return processLimit > ranks();
  }

  public boolean isResumable() {
    return isResumable;
  }

  /** Whether the job goes on without a rank that has lost all its replicas: ULFM. */
  public boolean survivesRanks() {
    return survivesRanks;
  }

  /** Whether the rank has twins, or may get them when it is resumed. It then runs as if it had. */
  public boolean mayHaveTwins(int rank) {
    return isResumable || replicas(rank) > 1;
  }

  /** Whether any rank {@linkplain #mayHaveTwins may have twins}. */
  public boolean isProtected() {
    return isResumable || isReplicated();
  }

  /** Every process number is below this. */
  public int processLimit() {
    return processLimit;
  }

  /** The numbers of the processes that exist, in order. */
  public int[] processes() {
    int[] processes = new int[processLimit];
    int count = 0;
    for (int process = 0; process < processLimit; process++) {
      if (exists(process)) {
        processes[count++] = process;
      }
    }
    return Arrays.copyOf(processes, count);
  }

  public boolean exists(int process) {
    return process >= 0 && replicaOf(process) < replicas(rankOf(process));
  }

  public int process(int rank, int replica) {
    return replica * ranks() + rank;
  }

  public int rankOf(int process) {
    return process % ranks();
  }

  public int replicaOf(int process) {
    return process / ranks();
  }

  /** Names a process for users: "rank 3", or "rank 3 replica 1" when the rank has twins. */
  public String describe(int process) {
    int rank = rankOf(process);
    return "rank " + rank + (replicas(rank) > 1 ? " replica " + replicaOf(process) : "");
  }
}
