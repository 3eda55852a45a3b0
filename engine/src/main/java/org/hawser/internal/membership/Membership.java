package org.hawser.internal.membership;

import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.JobView;

/** Which processes live, as far as the holder has heard. Only the launcher's verdicts change it. */
public final class Membership {
  public static final int NOBODY = -1;

  private final JobView view;
  private final JobShape shape;
  private final boolean[] gone;

  public Membership(JobView view) {
    this.view = view;
    this.shape = view.shape();
    this.gone = new boolean[shape.processLimit()];
  }

  public JobView view() {
    return view;
  }

  public boolean isLive(int process) {
    return view.has(process) && !gone[process];
  }

  public void remove(int process) {
    assert shape.exists(process);
    gone[process] = true;
  }

  /** A new process has taken that number. */
  public void restore(int process) {
    assert view.has(process) && gone[process];
    gone[process] = false;
  }

  /** The most senior live process of {@code rank}, or {@link #NOBODY}. */
  public int leaderOf(int rank) {
    int leader = NOBODY;
    for (int replica = 0; replica < shape.replicas(rank); replica++) {
      int process = shape.process(rank, replica);
      if (isLive(process)
          && (leader == NOBODY || view.seniority()[process] < view.seniority()[leader])) {
        leader = process;
      }
    }
    return leader;
  }

  public boolean hasLiveTwin(int process) {
    int rank = shape.rankOf(process);
    for (int replica = 0; replica < shape.replicas(rank); replica++) {
      int twin = shape.process(rank, replica);
      if (twin != process && isLive(twin)) {
        return true;
      }
    }
    return false;
  }

  /** The process that delivers {@code sourceRank}'s messages to {@code receiver}. */
  public int feeder(int sourceRank, int receiver) {
    int parallel = shape.process(sourceRank, shape.replicaOf(receiver));
    return isLive(parallel) ? parallel : leaderOf(sourceRank);
  }

  /** The one that did so when the view began, and that alone needs no request to. */
  public int firstFeeder(int sourceRank, int receiver) {
    int parallel = shape.process(sourceRank, shape.replicaOf(receiver));
    if (view.has(parallel)) {
      return parallel;
    }
    int[] chain = view.chainOf(sourceRank);
    return chain.length == 0 ? sourceRank : chain[0];
  }
}
