package org.hawser.internal.inspect;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.hawser.internal.job.JobShape;
import org.jspecify.annotations.Nullable;

/**
 * Finds out where a divergence began. Data that differ spread, so the rank that notices is often
 * not the one to blame. All twins stop and recall every 256th call, and then the calls after the
 * last of those on which they agree. The twins that differed first then say where they are.
 *
 * <p>The report ends the job. A program that is killed between two writes may leave a file that it
 * cannot read again, so the report waits until each rank's leader has come to rest in an MPI call.
 */
public final class DivergenceSearch {
  /** What a search needs from its job. */
  public interface Job extends SnapshotRound.Asker {
    /** Whether the process would answer. */
    boolean isPresent(int process);

    /** The process that writes the rank's files, or a negative number if none is left. */
    int leaderOf(int rank);

    /** Asks for the calls {@code first}, {@code first + step} and so on. */
    void recall(int process, long first, int step);

    /** The last calls of a process that has exited without {@code Finalize}. */
    @Nullable CallExcerpt lastCallsOf(int process);

    void onConclusion(String report);
  }

  /** The round of its snapshots. */
  public static final int ROUND = 0;

  /** For each stage. A twin that is stopped is then left out. */
  private static final long PATIENCE_MILLIS = 3_000;

  /** For programs to come to their next call. */
  private static final long REST_PATIENCE_MILLIS = 10_000;

  private static final String CAUSES =
      "likely causes: uninitialized memory or addresses in the data, threads that race, hardware"
          + " random numbers or cycle counters, or unlike machines or libraries";

  private enum Stage {
    OUTLINE,
    DETAIL,
    WHEREABOUTS,
    REST,
    OVER
  }

  private final JobShape shape;
  private final Job job;
  private final Map<Integer, DivergenceNotice> noticesByRank = new TreeMap<>();
  private final Map<Integer, CallExcerpt> answers = new TreeMap<>();
  private final Map<Integer, Snapshot> snapshots = new TreeMap<>();
  private final BitSet awaited = new BitSet();
  private final BitSet silent = new BitSet();
  private final BitSet differing = new BitSet();
  private final long[] agreedByRank;
  private final DivergenceNotice opening;
  private Stage stage = Stage.OUTLINE;
  private long waitedMillis;
  private @Nullable Divergence first;

  public DivergenceSearch(JobShape shape, Job job, DivergenceNotice opening) {
    this.shape = shape;
    this.job = job;
    this.opening = opening;
    this.agreedByRank = new long[shape.ranks()];
    onComplaint(opening);
  }

  public void open() {
    for (int process : shape.processes()) {
      if (shape.replicas(shape.rankOf(process)) > 1 && expect(process)) {
        job.recall(process, CallExcerpt.MAX_CALLS, CallExcerpt.MAX_CALLS);
      }
    }
    advance();
  }

  public void onComplaint(DivergenceNotice notice) {
    noticesByRank.putIfAbsent(notice.rank(), notice);
  }

  public void onRecollection(int process, CallExcerpt calls) {
    if ((stage == Stage.OUTLINE || stage == Stage.DETAIL) && awaited.get(process)) {
      answers.put(process, calls);
      stopAwaiting(process);
    }
  }

  public void onSnapshot(int process, Snapshot snapshot) {
    Snapshot previous = snapshots.put(process, snapshot);
    if (stage == Stage.REST && awaited.get(process) && !isAtRest(previous, snapshot)) {
      job.ask(process, ROUND);
    } else {
      stopAwaiting(process);
    }
  }

  /** One look may catch a call that is about to return. */
  private static boolean isAtRest(@Nullable Snapshot previous, Snapshot latest) {
    return previous != null
        && previous.threads().equals(latest.threads())
        && latest.threads().stream()
            .allMatch(thread -> thread.isWaiting() || !thread.call().isEmpty());
  }

  /** The process has answered, or has ended. */
  public void stopAwaiting(int process) {
    awaited.clear(process);
    advance();
  }

  public void onTime(long elapsedMillis) {
    waitedMillis += elapsedMillis;
    if (waitedMillis >= (stage == Stage.REST ? REST_PATIENCE_MILLIS : PATIENCE_MILLIS)) {
      silent.or(awaited);
      awaited.clear();
      advance();
    }
  }

  private boolean expect(int process) {
    awaited.set(process, job.isPresent(process) && !silent.get(process));
    return awaited.get(process);
  }

  private void advance() {
    while (awaited.isEmpty() && stage != Stage.OVER) {
      waitedMillis = 0;
      if (stage == Stage.OUTLINE) {
        stage = Stage.DETAIL;
        askForDetails();
      } else if (stage == Stage.DETAIL) {
        stage = Stage.WHEREABOUTS;
        askWhereabouts(blame());
      } else if (stage == Stage.WHEREABOUTS) {
        stage = Stage.REST;
        askLeaders();
      } else {
        stage = Stage.OVER;
        job.onConclusion(report(requireNonNull(first)));
      }
    }
  }

  private void askForDetails() {
    for (int rank = 0; rank < shape.ranks(); rank++) {
      Map<Integer, CallExcerpt> twins = excerptsOf(rank);
      long from = 1;
      if (twins.size() > 1) {
        agreedByRank[rank] = Divergence.lastAgreed(twins);
        from = agreedByRank[rank] + 1;
      }
      // Twins must speak of the same calls, so none starts before all remember.
      for (CallExcerpt twin : twins.values()) {
        if (!twin.calls().isEmpty() && agreedByRank[rank] == 0) {
          long oldest = twin.calls().getFirst().number();
          from = Math.max(from, oldest > CallExcerpt.MAX_CALLS ? oldest : 1);
        }
      }
      for (int replica = 0; replica < shape.replicas(rank); replica++) {
        int process = shape.process(rank, replica);
        if (answers.remove(process) != null && expect(process)) {
          job.recall(process, from, 1);
        }
      }
    }
  }

  private Divergence blame() {
    Divergence earliest = null;
    for (int rank = 0; rank < shape.ranks(); rank++) {
      Divergence found = Divergence.find(rank, agreedByRank[rank], excerptsOf(rank));
      DivergenceNotice notice = noticesByRank.get(rank);
      if (found == null && notice != null) {
        found = Divergence.of(notice);
      }
      if (found != null) {
        differing.set(rank);
        earliest = earliest == null || found.precedes(earliest) ? found : earliest;
      }
    }
    first = earliest == null || earliest.time() == null ? Divergence.of(opening) : earliest;
    return first;
  }

  private void askWhereabouts(Divergence culprit) {
    for (int replica = 0; replica < shape.replicas(culprit.rank()); replica++) {
      int process = shape.process(culprit.rank(), replica);
      if (expect(process)) {
        job.ask(process, ROUND);
      }
    }
  }

  private void askLeaders() {
    for (int rank = 0; rank < shape.ranks(); rank++) {
      int leader = job.leaderOf(rank);
      if (leader >= 0 && expect(leader)) {
        job.ask(leader, ROUND);
      }
    }
  }

  private Map<Integer, CallExcerpt> excerptsOf(int rank) {
    Map<Integer, CallExcerpt> byReplica = new TreeMap<>();
    for (int replica = 0; replica < shape.replicas(rank); replica++) {
      int process = shape.process(rank, replica);
      CallExcerpt calls = answers.getOrDefault(process, job.lastCallsOf(process));
      if (calls != null) {
        byReplica.put(replica, calls);
      }
    }
    return byReplica;
  }

  private String report(Divergence culprit) {
    List<String> lines = new ArrayList<>();
    lines.add(DivergenceNotice.headline(culprit.rank(), culprit.what()));
    lines.addAll(culprit.details());
    for (int replica = 0; replica < shape.replicas(culprit.rank()); replica++) {
      lines.add("replica " + replica + " " + whereabouts(shape.process(culprit.rank(), replica)));
    }
    differing.clear(culprit.rank());
    if (!differing.isEmpty()) {
      lines.add("the replicas of " + RankSets.name(differing) + " have come to differ too");
    }
    lines.add(CAUSES);
    return String.join("\n  ", lines);
  }

  private String whereabouts(int process) {
    Snapshot snapshot = snapshots.get(process);
    if (snapshot == null || snapshot.threads().isEmpty()) {
      return job.isPresent(process) ? "does not answer" : "is not running";
    }
    return snapshot.threads().stream()
        .map(StatusReport::describe)
        .collect(Collectors.joining("; ", "is now ", ""));
  }
}
