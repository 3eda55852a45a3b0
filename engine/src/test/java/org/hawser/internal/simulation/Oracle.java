package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.simulation.Player.Posted;
import org.hawser.internal.simulation.Player.Sent;
import org.hawser.internal.wire.ControlMessage.Report;

/** Checks that a run looks, from outside, like one correct run of an unreplicated job. */
final class Oracle {
  private final Simulation simulation;
  private final JobShape shape;
  private final List<List<Long>> printedByRank = new ArrayList<>();
  private final List<List<Player>> finishersByRank = new ArrayList<>();
  private final Report[] reports;

  /** When each reading of a rank's clock was first made, by the simulation's own. */
  private final Map<Reading, Long> readAt = new HashMap<>();

  private record Reading(int rank, int index, long value) {}

  Oracle(Simulation simulation) {
    this.simulation = simulation;
    this.shape = simulation.shape;
    this.reports = new Report[shape.processLimit()];
    for (int rank = 0; rank < shape.ranks(); rank++) {
      printedByRank.add(new ArrayList<>());
      finishersByRank.add(new ArrayList<>());
    }
  }

  /** Goes on from a checkpoint of that run. */
  void inherit(Oracle earlier) {
    readAt.putAll(earlier.readAt);
  }

  /** Prints as the launcher does: by line number, from a rank's most junior live replica. */
  void onOutput(int process) {
    int rank = shape.rankOf(process);
    int[] chain = simulation.coordinator.view().chainOf(rank);
    for (int place = chain.length - 1; place >= 0; place--) {
      if (simulation.coordinator.isLive(chain[place])) {
        if (chain[place] == process) {
          List<Long> lines = simulation.processes[process].player.observations;
          List<Long> printed = printedByRank.get(rank);
          printed.addAll(lines.subList(Math.min(printed.size(), lines.size()), lines.size()));
        }
        return;
      }
    }
  }

  /**
   * Whoever leads, a rank's clock never freezes, which would make a step shorter than the time
   * between the reader's two calls. Nor does it jump, which would make it outrun true time.
   */
  void onClock(int process, int index, long value) {
    SimulatedProcess reader = simulation.processes[process];
    int rank = shape.rankOf(process);
    long now = simulation.timeline.now();
    boolean isNew = readAt.putIfAbsent(new Reading(rank, index, value), now) == null;
    if (isNew && index > 0) {
      List<Long> own = reader.player.readings;
      long sinceFirst = now - readAt.get(new Reading(rank, 0, own.getFirst()));
      assertThat(value - own.getLast())
          .as("the step of rank %d's clock", rank)
          .isGreaterThanOrEqualTo(now - reader.player.lastReadingAt);
      assertThat(value - own.getFirst())
          .as("the time on rank %d's clock", rank)
          .isLessThanOrEqualTo(sinceFirst);
    }
  }

  void onReport(int process, Report report) {
    reports[process] = report;
  }

  void onExit(int process) {
    if (simulation.coordinator.isLive(process) && simulation.processes[process].hasFinished) {
      finishersByRank.get(shape.rankOf(process)).add(simulation.processes[process].player);
    }
  }

  void checkOutcome() {
    for (int rank = 0; rank < shape.ranks(); rank++) {
      List<Player> finishers = finishersByRank.get(rank);
      if (finishers.isEmpty() && shape.survivesRanks()) {
        continue;
      }
      assertThat(finishers).as("finished replicas of rank %d", rank).isNotEmpty();
      List<Long> lines = finishers.getFirst().observations;
      List<Long> printed = printedByRank.get(rank);
      assertThat(lines.subList(0, printed.size())).as("output of rank %d", rank).isEqualTo(printed);
      for (Player twin : finishers) {
        assertThat(twin.observations).as("what twins of rank %d saw", rank).isEqualTo(lines);
        assertThat(twin.engine.control().position().place())
            .as("the places at which twins of rank %d ended", rank)
            .isEqualTo(finishers.getFirst().engine.control().position().place());
      }
    }
    for (List<Player> finishers : finishersByRank) {
      if (!shape.survivesRanks()) {
        checkMatching(finishers.getFirst());
      }
    }
    checkFrames();
  }

  /** Each receive, in posting order, took the first message left from its source that fitted. */
  private void checkMatching(Player receiver) {
    for (int source = 0; source < shape.ranks(); source++) {
      List<Sent> left = new ArrayList<>(finishersByRank.get(source).getFirst().sent);
      left.removeIf(message -> message.destination() != receiver.rank);
      for (Posted receive : receiver.posted) {
        if (receive.result != null && receive.source == source) {
          Sent expected =
              left.stream().filter(sent -> fits(sent, receive)).findFirst().orElse(null);
          assertThat(receive.result).as("message from rank %d", source).isEqualTo(expected);
          left.remove(expected);
        }
      }
      assertThat(left).as("messages from rank %d that nobody received", source).isEmpty();
    }
  }

  private static boolean fits(Sent message, Posted receive) {
    return message.context() == receive.context
        && (receive.tag == Engine.ANY_TAG || receive.tag == message.tag());
  }

  private void checkFrames() {
    for (int from : shape.processes()) {
      for (int to : shape.processes()) {
        if (isOrderly(from) && isOrderly(to)) {
          assertThat(reports[to].framesReceived()[from])
              .as("frames from process %d to %d", from, to)
              .isEqualTo(reports[from].framesSent()[to]);
        }
      }
    }
  }

  private boolean isOrderly(int process) {
    return reports[process] != null;
  }
}
