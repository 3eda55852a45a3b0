package org.hawser.internal.runtime.supervisor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.jspecify.annotations.Nullable;

/** What the supervisor knows of all the processes of a job. */
public final class ProcessTable {
  final ProcessLayout layout;
  final JobShape shape;

  /** By rank, and then by replica. Each is the latest incarnation. */
  final List<SupervisedProcess> all = new ArrayList<>();

  final List<List<SupervisedProcess>> byRank = new ArrayList<>();

  /** The job's own time, which leaves out any in which the launcher could not listen. */
  long nowMillis;

  private int replacements;

  private final SupervisedProcess[] byProcess;

  ProcessTable(ProcessLayout layout) {
    this.layout = layout;
    shape = layout.shape();
    for (int rank = 0; rank < shape.ranks(); rank++) {
      List<SupervisedProcess> replicas = new ArrayList<>();
      for (int replica = 0; replica < shape.replicas(rank); replica++) {
        replicas.add(new SupervisedProcess(shape.process(rank, replica), replicas));
      }
      byRank.add(replicas);
      all.addAll(replicas);
    }
    byProcess = new SupervisedProcess[shape.processLimit()];
    all.forEach(member -> byProcess[member.process] = member);
  }

  SupervisedProcess get(int process) {
    return byProcess[process];
  }

  /** Puts a new incarnation in the place of one that has ended. It is the last to lead. */
  SupervisedProcess renew(int process) {
    SupervisedProcess ended = byProcess[process];
    SupervisedProcess copy = new SupervisedProcess(process, ended.twins);
    ended.twins.remove(ended);
    ended.twins.add(copy);
    replacements++;
    all.set(all.indexOf(ended), copy);
    byProcess[process] = copy;
    return copy;
  }

  /** How many processes have yet to start, or to be restored. */
  public long countUnready() {
    return all.stream()
        .filter(member -> !member.hasEnded() && (member.isRestoring || member.pid == 0))
        .count();
  }

  public boolean isAnyRunning() {
    return all.stream().anyMatch(SupervisedProcess::isRunning);
  }

  public boolean isConnected(int process) {
    return get(process).isRunning() && get(process).connected;
  }

  public boolean hasEnded(int process) {
    return get(process).hasEnded();
  }

  /** For each rank the lowest code of its replicas, once those that still ran have been killed. */
  public int[] exitCodes() {
    int[] codes = new int[shape.ranks()];
    Arrays.fill(codes, Outcome.NO_CODE);
    for (SupervisedProcess member : all) {
      int code = member.isRunning() ? Loss.KILLED : member.exitCode;
      int rank = shape.rankOf(member.process);
      if (!member.retired
          && code != Outcome.NO_CODE
          && (codes[rank] == Outcome.NO_CODE || code < codes[rank])) {
        codes[rank] = code;
      }
    }
    return codes;
  }

  /** The failure if a rank has finished, but no replica's output has come to its end. */
  public @Nullable Outcome checkOutput(IntPredicate isWhole) {
    for (List<SupervisedProcess> twins : byRank) {
      List<SupervisedProcess> finished =
          twins.stream().filter(twin -> twin.state == SupervisedProcess.State.FINISHED).toList();
      if (!finished.isEmpty() && finished.stream().noneMatch(twin -> isWhole.test(twin.process))) {
        String name = layout.describe(finished.getFirst().process);
        return Outcome.failure(name + " finished, but its last output was lost with its host");
      }
    }
    return null;
  }

  /** A line of {@code --stats}. */
  String summary(int lost) {
    long finished =
        all.stream().filter(each -> each.state == SupervisedProcess.State.FINISHED).count();
    long retired = all.stream().filter(each -> each.retired).count();
    return "processes: %s finished, %s retired, %s lost, of %s"
        .formatted(finished, retired, lost, all.size() + replacements);
  }
}
