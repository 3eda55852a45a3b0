package org.hawser.internal.runtime.supervisor;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hawser.internal.inspect.RankSets;
import org.hawser.internal.inspect.Snapshot;
import org.hawser.internal.inspect.SnapshotRound;
import org.hawser.internal.inspect.StatusReport;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.wire.ControlMessage.Inspect;
import org.hawser.internal.wire.ControlMessage.Inspected;
import org.jspecify.annotations.Nullable;

/** Asks a job's processes what they are doing, for {@code hawser status} and {@code --timeout}. */
final class Inspection {
  private static final long PATIENCE_MILLIS = 2_000;
  private static final String ANSWERED = "live";

  /** Heartbeats are up to a second apart, so a shorter lag may be none. */
  private static final long SHORTEST_SHOWN_LAG_MILLIS = 2_000;

  private final JobShape shape;
  private final ProcessTable processes;
  private final JobHost host;
  private final List<Consumer<List<String>>> readers = new ArrayList<>();

  /** Numbered downwards, apart from the rounds that look for deadlocks. */
  private int round;

  private @Nullable SnapshotRound answers;
  private long waitedMillis;

  Inspection(ProcessTable processes, JobHost host) {
    this.shape = processes.shape;
    this.processes = processes;
    this.host = host;
  }

  /** {@code reader} gets the lines once all have answered, or after two seconds. */
  void request(Consumer<List<String>> reader) {
    readers.add(reader);
    if (answers == null) {
      BitSet asked = new BitSet();
      processes.all.stream()
          .filter(member -> member.connected && !member.retired && !member.reported)
          .forEach(member -> asked.set(member.process));
      waitedMillis = 0;
      answers =
          new SnapshotRound(
              --round, asked, (process, number) -> host.send(process, new Inspect(number)));
      onTime(0);
    }
  }

  void onAnswer(int process, Inspected answer) {
    if (answers != null) {
      answers.onSnapshot(process, answer.round(), answer.snapshot());
      onTime(0);
    }
  }

  void onTime(long elapsedMillis) {
    waitedMillis += elapsedMillis;
    SnapshotRound taken = answers;
    if (taken != null && (taken.isComplete() || waitedMillis >= PATIENCE_MILLIS)) {
      List<String> lines =
          new ArrayList<>(
              StatusReport.lines(shape.ranks(), StatusReport.byRank(shape, taken.byProcess())));
      lines.addAll(states(taken));
      answers = null;
      readers.forEach(reader -> reader.accept(lines));
      readers.clear();
    }
  }

  /** Without replicas, a rank that has answered has its line already. */
  private List<String> states(SnapshotRound taken) {
    Map<String, BitSet> ranksByState = new LinkedHashMap<>();
    for (int process : shape.processes()) {
      int replica = shape.replicaOf(process);
      SupervisedProcess member = processes.get(process);
      Snapshot snapshot = taken.byProcess().get(process);
      String state = (snapshot != null ? ANSWERED : stateOf(member)) + lagOf(member, snapshot);
      if (shape.isReplicated() || !state.equals(ANSWERED)) {
        String key = (shape.isReplicated() ? ", replica " + replica : "") + ": " + state;
        ranksByState.computeIfAbsent(key, _ -> new BitSet()).set(shape.rankOf(process));
      }
    }
    List<String> lines = new ArrayList<>();
    ranksByState.forEach((state, ranks) -> lines.add(RankSets.name(ranks) + state));
    return lines;
  }

  private String lagOf(SupervisedProcess member, @Nullable Snapshot snapshot) {
    long millis = LagWatch.behindMillis(member, processes.nowMillis);
    if (member.hasEnded() || member.retired || millis < SHORTEST_SHOWN_LAG_MILLIS) {
      return "";
    }
    String lag = ", " + millis / 1000 + " s behind its twin";
    return snapshot == null || snapshot.threads().isEmpty()
        ? lag
        : lag + ", " + StatusReport.describe(snapshot.threads().getFirst());
  }

  private static String stateOf(SupervisedProcess member) {
    return switch (member.state) {
      case UNSTARTED -> "not started yet";
      case FINISHED -> member.isOnProbation ? "exited without Finalize" : "finished";
      case GONE -> member.retired ? "retired" : "lost";
      case RUNNING -> {
        if (member.isRestoring) {
          yield "being restored from an image";
        } else if (member.retired || member.reported) {
          yield member.retired ? "retired" : "running, after Finalize";
        }
        yield member.connected
            ? "no answer; it may be stopped"
            : member.joined ? "running" : "running, and has not called Init";
      }
    };
  }
}
