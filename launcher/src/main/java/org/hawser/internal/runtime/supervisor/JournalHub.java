package org.hawser.internal.runtime.supervisor;

import java.util.Arrays;
import java.util.List;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.replication.journal.JournalMemory;
import org.hawser.internal.runtime.checkpoint.Checkpoint;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.runtime.host.JournalUpdate;
import org.hawser.internal.runtime.host.JournalUpdate.GiveUp;
import org.hawser.internal.runtime.host.JournalUpdate.Lead;
import org.hawser.internal.runtime.host.JournalUpdate.Open;
import org.hawser.internal.runtime.host.JournalUpdate.Progress;
import org.hawser.internal.runtime.host.JournalUpdate.Records;
import org.hawser.internal.runtime.host.JournalUpdate.Split;
import org.hawser.internal.runtime.host.JournalUpdate.Stale;
import org.hawser.internal.runtime.host.JournalUpdate.Waiting;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.wire.ImageReport;

/**
 * Passes each leader's journal to its twins, and names its heir. All followers get the same records
 * in the same order, and the heir has had them all before it leads.
 */
final class JournalHub {
  private final ProcessTable processes;
  private final JobHost host;
  private final LagWatch lags;
  private final Progress[] progressByProcess;
  private final int[] splitKindsByRank;
  private boolean areLeadersFree;

  JournalHub(ProcessTable processes, JobHost host, LagWatch lags) {
    this.processes = processes;
    this.host = host;
    this.lags = lags;
    this.progressByProcess = new Progress[processes.shape.processLimit()];
    Arrays.fill(progressByProcess, new Progress(0, 0, 0));
    this.splitKindsByRank = new int[processes.shape.ranks()];
  }

  /** {@code images} has one for each rank, if the job is resumed. */
  void open(JobSpec spec, List<Checkpoint.RankImage> images) {
    for (SupervisedProcess member : processes.all) {
      int rank = processes.shape.rankOf(member.process);
      if (processes.shape.mayHaveTwins(rank)) {
        Checkpoint.RankImage image =
            images.isEmpty() ? new Checkpoint.RankImage(0, 0, 0) : images.get(rank);
        open(spec, member, image.journalHead(), image.journalTail());
      }
    }
    for (int rank = 0; rank < processes.shape.ranks(); rank++) {
      if (processes.shape.isResumable()) {
        tellLeader(processes.byRank.get(rank));
      }
    }
  }

  /** Before a copy starts, and before its leader goes on. */
  void admit(JobSpec spec, SupervisedProcess copy, ImageReport image) {
    open(spec, copy, image.journalHead(), image.journalTail());
    tellLeader(copy.liveTwins());
  }

  private void open(JobSpec spec, SupervisedProcess member, long head, long tail) {
    int[] hosts = processes.layout.hostByProcess();
    boolean isSpread =
        member.twins.stream().anyMatch(twin -> hosts[twin.process] != hosts[member.process]);
    progressByProcess[member.process] = new Progress(head, tail, 0);
    host.pass(
        member.process,
        new Open(
            spec.failureTimeout().toMillis(),
            spec.checksTwins(),
            isSpread,
            member.equals(member.twins.getFirst()),
            head,
            tail));
  }

  boolean hasSplitFiles() {
    return Arrays.stream(splitKindsByRank).anyMatch(kinds -> kinds != 0);
  }

  /**
   * A leader that waited for followers which have stopped would be killed between two writes. From
   * now on it waits for none, and so none may take over.
   */
  void freeLeaders() {
    areLeadersFree = true;
    for (int rank = 0; rank < processes.shape.ranks(); rank++) {
      List<SupervisedProcess> live = processes.byRank.get(rank).getFirst().liveTwins();
      if (processes.shape.mayHaveTwins(rank) && !live.isEmpty()) {
        tellLeader(live);
      }
    }
  }

  void onUpdate(SupervisedProcess from, JournalUpdate update) {
    List<SupervisedProcess> live = from.liveTwins();
    if (!live.contains(from)) {
      return;
    }
    List<SupervisedProcess> followers = live.subList(1, live.size());
    switch (update) {
      case Records _ when !followers.contains(from) -> {
        for (SupervisedProcess follower : followers) {
          host.pass(follower.process, update);
        }
      }
      case Progress progress -> {
        progressByProcess[from.process] = progress;
        tellLeader(live);
      }
      case Waiting waiting -> {
        SupervisedProcess laggard =
            followers.contains(from) ? live.getFirst() : slowestOf(followers, from);
        lags.onJournalWait(from, laggard, waiting);
      }
      case Split(int kinds) -> splitKindsByRank[processes.shape.rankOf(from.process)] |= kinds;
      case GiveUp(String reason) when from.pendingLoss == null ->
          from.giveUp(Loss.givenUp(from.process, reason), host);
      case JournalUpdate.Alone(String what) when from.pendingLoss == null -> {
        String reason = "was given up, since replicas cannot share " + what;
        followers.forEach(twin -> twin.giveUp(Loss.givenUp(twin.process, reason), host));
      }
      default -> {}
    }
  }

  /** Before the verdict on a process that has ended in any way. */
  void onEnd(SupervisedProcess ended) {
    List<SupervisedProcess> live = ended.liveTwins();
    if (!live.isEmpty() && !areLeadersFree) {
      warnNeighboursOf(ended);
      tellLeader(live);
      host.pass(live.getFirst().process, new Lead());
    }
  }

  /**
   * Its twins write elsewhere, so the ranks that shared its file system would read an old state.
   */
  private void warnNeighboursOf(SupervisedProcess lost) {
    JobShape shape = processes.shape;
    int kinds = splitKindsByRank[shape.rankOf(lost.process)];
    if (kinds == 0 || lost.state == SupervisedProcess.State.FINISHED) {
      return;
    }
    int[] hosts = processes.layout.hostByProcess();
    int[] clusters = processes.layout.clusterByProcess();
    for (int rank = 0; rank < shape.ranks(); rank++) {
      int neighbour = shape.process(rank, shape.replicaOf(lost.process));
      int shared =
          hosts[neighbour] == hosts[lost.process] ? kinds : kinds & JournalMemory.NETWORKED;
      if (shape.exists(neighbour) && clusters[neighbour] == clusters[lost.process] && shared != 0) {
        host.pass(neighbour, new Stale(shared));
      }
    }
  }

  private void tellLeader(List<SupervisedProcess> live) {
    long held = JournalMemory.NO_TWIN;
    long tail = JournalMemory.NO_TWIN;
    long arrived = JournalMemory.NO_TWIN;
    for (SupervisedProcess follower : live.subList(1, areLeadersFree ? 1 : live.size())) {
      Progress progress = progressOf(follower);
      held = Math.min(held, progress.held());
      tail = Math.min(tail, progress.tail());
      arrived = Math.min(arrived, progress.arrived());
    }
    host.pass(live.getFirst().process, new Progress(held, tail, arrived));
  }

  private SupervisedProcess slowestOf(
      List<SupervisedProcess> followers, SupervisedProcess otherwise) {
    SupervisedProcess slowest = followers.isEmpty() ? otherwise : followers.getFirst();
    for (SupervisedProcess follower : followers) {
      if (progressOf(follower).tail() < progressOf(slowest).tail()) {
        slowest = follower;
      }
    }
    return slowest;
  }

  private Progress progressOf(SupervisedProcess member) {
    return progressByProcess[member.process];
  }
}
