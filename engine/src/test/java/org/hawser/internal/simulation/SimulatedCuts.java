package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.JobView;
import org.hawser.internal.membership.Coordinator;
import org.hawser.internal.membership.CutRound;
import org.hawser.internal.wire.ControlMessage.Rejoin;
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.Wiring;

/**
 * Replaces lost replicas and takes checkpoints, at random points. A thread's stack cannot be copied
 * here, but a seed fixes a run: an image is the same process in a second run, up to the same cut.
 */
final class SimulatedCuts {
  /** Each doubles the work, since the second run must make the earlier copies too. */
  private static final int MOST_REPLACING_CUTS = 3;

  /** What the runs of some seeds came to. */
  record Tally(int copies, int checkpoints, int resumptions, int calledOff, int deathsPastReturn) {
    Tally plus(Tally more) {
      return new Tally(
          copies + more.copies,
          checkpoints + more.checkpoints,
          resumptions + more.resumptions,
          calledOff + more.calledOff,
          deathsPastReturn + more.deathsPastReturn);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Checkpoint(int cut, long time, int[] leaders) {}

  private final Simulation simulation;
  private final Supplier<Simulation> again;
  private final Program program;
  private final SplittableRandom random;
  private final int progressPerCut;
  private final Map<Integer, Integer> originByCopy = new TreeMap<>();
  private final BitSet originals = new BitSet();
  private CutRound round;
  private boolean isDue;
  private int cutsBegun;
  private int replacingCuts;
  private long liveAtUnplug;
  private Checkpoint checkpoint;
  private Tally tally = new Tally(0, 0, 0, 0, 0);

  /** In a second run, the cut at which it stops. */
  private int lastCut = -1;

  private SimulatedCuts(Simulation simulation, Program program, Supplier<Simulation> again) {
    this.simulation = simulation;
    this.program = program;
    this.again = again;
    this.random = simulation.timeline.random;
    this.progressPerCut = 5 << random.nextInt(5);
    simulation.cuts = this;
    simulation.faults = new Faults(simulation, program);
  }

  /** Runs a generated program, and if that leaves a checkpoint, goes on from there as well. */
  static Tally run(long seed) {
    Tally[] total = new Tally[1];
    Simulation.onVirtualThread(
        seed,
        () -> {
          Simulation first = begin(seed);
          first.runToEnd();
          total[0] = first.cuts.tally;
          if (first.cuts.checkpoint != null) {
            Simulation second = first.cuts.resume();
            second.runToEnd();
            total[0] = total[0].plus(second.cuts.tally).plus(new Tally(0, 0, 1, 0, 0));
          }
        });
    return total[0];
  }

  private static Simulation begin(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    JobShape shape = Simulation.randomShape(random);
    int[] replicas = IntStream.range(0, shape.ranks()).map(shape::replicas).toArray();
    shape = new JobShape(replicas, random.nextBoolean() || !shape.isReplicated());
    Simulation simulation = new Simulation(seed, random, shape, 0);
    Program program;
    do {
      program = new Program(random.split(), shape, simulation.limits, seed < 0);
    } while (program.retiree >= 0);
    var _ = new SimulatedCuts(simulation, program, () -> begin(seed));
    simulation.start(program::run);
    return simulation;
  }

  private Simulation resume() {
    SplittableRandom chance = new SplittableRandom(~simulation.seed);
    int ranks = simulation.shape.ranks();
    int each = 1 + chance.nextInt(3);
    int[] replicas =
        chance.nextBoolean()
            ? chance.ints(ranks, 1, 4).toArray()
            : IntStream.range(0, ranks).map(_ -> each).toArray();
    JobShape shape = new JobShape(replicas, true);
    Simulation next = new Simulation(simulation.seed, chance, shape, checkpoint.time);
    // Twins may already have sent objects of different lengths.
    next.checksTwins = simulation.checksTwins;
    new SimulatedCuts(next, program, this::resume).replacingCuts = MOST_REPLACING_CUTS - 1;
    for (int replica = 0; replica < shape.processLimit() / ranks; replica++) {
      Simulation past = runAgainUntil(checkpoint.cut);
      next.oracle.inherit(past.oracle);
      for (int rank = 0; rank < ranks; rank++) {
        if (replica < replicas[rank]) {
          copy(past, checkpoint.leaders[rank], next, shape.process(rank, replica));
        }
      }
      past.killAll();
    }
    next.coordinator.beginNextView(rejoin(JobView.resumed(shape, checkpoint.leaders)));
    next.watch();
    return next;
  }

  private static void copy(Simulation from, int origin, Simulation to, int process) {
    SimulatedProcess copy = from.giveAway(origin);
    copy.becomeCopy(to, process);
    to.admit(copy);
    to.faults.onReplaced(process);
  }

  private Simulation runAgainUntil(int cut) {
    Simulation past = again.get();
    past.cuts.lastCut = cut;
    past.runUntil(past.cuts::hasStopped);
    assertThat(past.cuts.hasStopped()).as("the second run has come to the same cut").isTrue();
    return past;
  }

  private boolean hasStopped() {
    return cutsBegun == lastCut && round != null && round.stage() == CutRound.Stage.UNPLUGGED;
  }

  private static Rejoin rejoin(JobView view) {
    return new Rejoin(view, Wiring.oneHost(view.shape(), 0, 0), "", 0);
  }

  void onProgress() {
    isDue |= random.nextInt(progressPerCut) == 0;
  }

  /** After each event. */
  void advance() {
    if (round == null) {
      if (isDue && simulation.coordinator.mayCut()) {
        isDue = false;
        begin();
      }
    } else if (round.stage() == CutRound.Stage.CALLED_OFF) {
      round = null;
      tally = tally.plus(new Tally(0, 0, 0, 1, 0));
    } else if (round.stage() == CutRound.Stage.DRAINED) {
      Map<Integer, ImageOrder> orders = new HashMap<>();
      originals.stream()
          .forEach(
              process -> orders.put(process, new ImageOrder(ImageOrder.Purpose.TRIAL, "", "")));
      liveAtUnplug = countLive();
      round.unplug(orders);
      strikeSoon(30);
    } else if (round.stage() == CutRound.Stage.UNPLUGGED && !hasStopped()) {
      end();
    }
  }

  private long countLive() {
    return Arrays.stream(simulation.shape.processes())
        .filter(simulation.coordinator::isLive)
        .count();
  }

  private void strikeSoon(int delay) {
    if (random.nextInt(6) == 0) {
      simulation.timeline.after(simulation.timeline.delay(delay), simulation.faults::strike);
    }
  }

  private void begin() {
    Coordinator coordinator = simulation.coordinator;
    JobShape shape = simulation.shape;
    originByCopy.clear();
    originals.clear();
    for (int process : shape.processes()) {
      int leader = coordinator.leaderOf(shape.rankOf(process));
      if (!coordinator.isLive(process)
          && !originals.get(leader)
          && replacingCuts < MOST_REPLACING_CUTS) {
        originByCopy.put(process, leader);
        originals.set(leader);
      }
    }
    if (originals.isEmpty() && shape.isResumable()) {
      IntStream.range(0, shape.ranks()).map(coordinator::leaderOf).forEach(originals::set);
    }
    if (!originals.isEmpty()) {
      cutsBegun++;
      CutRound begun = coordinator.beginCut(originals);
      round = begun;
      strikeSoon(300);
      if (random.nextInt(8) == 0) {
        simulation.timeline.after(
            simulation.timeline.delay(500),
            () -> {
              if (begun.equals(round)) {
                coordinator.callOffCut();
              }
            });
      }
    }
  }

  private void end() {
    JobShape shape = simulation.shape;
    boolean isCheckpoint =
        originByCopy.isEmpty()
            && originals.stream().allMatch(process -> round.imageOf(process) != null);
    originByCopy
        .values()
        .removeIf(origin -> round.imageOf(origin) == null || simulation.processes[origin].isGone);
    if (isCheckpoint
        && originals.stream().noneMatch(process -> simulation.processes[process].isGone)
        && (checkpoint == null || random.nextInt(3) == 0)) {
      int[] leaders =
          IntStream.range(0, shape.ranks()).map(simulation.coordinator::leaderOf).toArray();
      checkpoint = new Checkpoint(cutsBegun, simulation.timeline.now(), leaders);
    }
    tally =
        tally.plus(
            new Tally(
                originByCopy.size(),
                isCheckpoint ? 1 : 0,
                0,
                0,
                (int) (liveAtUnplug - countLive())));
    simulation.renewNetwork();
    if (!originByCopy.isEmpty()) {
      replacingCuts++;
      Simulation past = runAgainUntil(cutsBegun);
      originByCopy.forEach((process, origin) -> copy(past, origin, simulation, process));
      past.killAll();
      strikeSoon(300);
    }
    round = null;
    simulation.coordinator.beginNextView(rejoin(simulation.coordinator.nextView(originByCopy)));
  }
}
