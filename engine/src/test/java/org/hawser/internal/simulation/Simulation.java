package org.hawser.internal.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.membership.Coordinator;
import org.hawser.internal.replication.stream.Limits;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Report;
import org.hawser.internal.wire.ControlMessage.Retire;

/**
 * One whole job in this JVM: real engines and the real coordinator, on a simulated network. The
 * seed fixes the job's shape, its limits, its program, and every delay and fault. The programs of
 * negative seeds have threads.
 */
final class Simulation implements Coordinator.Effects {
  /** A job hangs if no program has got further in this much simulated time. */
  private static final long PATIENCE = 400_000;

  /** Runs whose seed is a multiple of this look for deadlocks all the time. */
  static final int SEEDS_PER_WATCHED = 4;

  final long seed;
  final Timeline timeline;
  final JobShape shape;
  final Limits limits;

  final Coordinator coordinator;
  final Oracle oracle;
  final SimulatedProcess[] processes;

  private final List<SimulatedProcess> present = new ArrayList<>();

  /** That of the current view. */
  SimulatedNetwork network;

  /** Null in a run without cuts. */
  SimulatedCuts cuts;

  boolean isWatched;
  boolean checksTwins;
  boolean joinsAtOnce;

  Faults faults;
  int withdrawals;
  private long lastProgress;
  private Throwable failure;

  private Simulation(long seed, SplittableRandom random, JobShape shape) {
    this(seed, random, shape, 0);
  }

  Simulation(long seed, SplittableRandom random, JobShape shape, long start) {
    this.seed = seed;
    this.timeline = new Timeline(random, start);
    this.shape = shape;
    // Tiny limits make every run throttle, pull, and hold its leaders back.
    int eagerBytes = 64 << random.nextInt(3);
    long windowBytes = (128 + eagerBytes) * (2L << random.nextInt(4));
    this.limits =
        new Limits(eagerBytes, windowBytes, 4 << random.nextInt(4), 1 + random.nextInt(8));
    this.checksTwins = random.nextBoolean();
    this.processes = new SimulatedProcess[shape.processLimit()];
    renewNetwork();
    this.coordinator = new Coordinator(shape, this);
    this.oracle = new Oracle(this);
  }

  void renewNetwork() {
    network = new SimulatedNetwork(timeline, processes.length, id -> processes[id].wake());
  }

  /** Runs a generated program through faults. Returns how many processes were lost. */
  static int run(long seed) {
    return runGenerated(seed, null).faults.victims();
  }

  /** The same run. Returns each of its events, frames, control messages and observations. */
  static List<String> historyOf(long seed) {
    return runGenerated(seed, new ArrayList<>()).timeline.history;
  }

  private static Simulation runGenerated(long seed, List<String> history) {
    SplittableRandom random = new SplittableRandom(seed);
    Simulation simulation = new Simulation(seed, random, randomShape(random));
    simulation.timeline.history = history;
    Program program = new Program(random.split(), simulation.shape, simulation.limits, seed < 0);
    simulation.faults = new Faults(simulation, program);
    simulation.execute(program::run);
    return simulation;
  }

  /** Runs {@code program} with delays but no faults. */
  static Simulation run(long seed, JobShape shape, Consumer<Player> program) {
    Simulation simulation = new Simulation(seed, new SplittableRandom(seed), shape);
    simulation.execute(program);
    return simulation;
  }

  /** The same, with twins that compare their data, and that the launcher knows from the start. */
  static void runChecked(long seed, JobShape shape, Consumer<Player> program) {
    Simulation simulation = new Simulation(seed, new SplittableRandom(seed), shape);
    simulation.checksTwins = true;
    simulation.joinsAtOnce = true;
    simulation.execute(program);
  }

  static JobShape randomShape(SplittableRandom random) {
    int ranks = 2 + random.nextInt(3);
    int kind = random.nextInt(10);
    if (kind < 7) {
      return JobShape.uniform(ranks, kind == 0 ? 1 : 2 + kind % 2);
    }
    return new JobShape(random.ints(ranks, 1, 4).toArray());
  }

  private void execute(Consumer<Player> program) {
    onVirtualThread(
        seed,
        () -> {
          start(program);
          runToEnd();
        });
  }

  /** Handing over between virtual threads is many times quicker than to a platform thread. */
  static void onVirtualThread(long seed, Runnable run) {
    AtomicReference<Throwable> thrown = new AtomicReference<>();
    try {
      Thread.ofVirtual()
          .uncaughtExceptionHandler((_, cause) -> thrown.set(cause))
          .start(run)
          .join();
    } catch (InterruptedException e) {
      thrown.set(e);
    }
    Throwable cause = thrown.get();
    if (cause instanceof Failed failed) {
      cause = failed.getCause();
    }
    if (cause != null) {
      throw new AssertionError(
          "seed %d (rerun with -Dsimulation.seed=%d): %s".formatted(seed, seed, cause), cause);
    }
  }

  private static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failed(Throwable cause) {
      super(cause);
    }
  }

  void start(Consumer<Player> program) {
    for (int id : shape.processes()) {
      admit(new SimulatedProcess(this, id, program));
    }
    watch();
  }

  void watch() {
    isWatched = seed % SEEDS_PER_WATCHED == 0;
    lastProgress = timeline.now();
    timeline.after(PATIENCE, this::checkForHang);
  }

  /** In place of any earlier incarnation. */
  void admit(SimulatedProcess process) {
    SimulatedProcess earlier = processes[process.id];
    if (earlier != null) {
      earlier.kill();
      present.remove(earlier);
    }
    processes[process.id] = process;
    present.add(process);
  }

  /** Takes a process out of this run, which must not go on. */
  SimulatedProcess giveAway(int id) {
    present.remove(processes[id]);
    return processes[id];
  }

  void runUntil(BooleanSupplier condition) {
    while (failure == null && !isOver() && !condition.getAsBoolean()) {
      timeline.runNext();
      if (cuts != null) {
        cuts.advance();
      }
    }
    if (failure != null) {
      throw new Failed(failure);
    }
  }

  void runToEnd() {
    try {
      runUntil(() -> false);
      oracle.checkOutcome();
    } finally {
      killAll();
    }
  }

  void killAll() {
    present.forEach(SimulatedProcess::kill);
  }

  boolean isOver() {
    for (SimulatedProcess process : present) {
      if (coordinator.isLive(process.id)) {
        return false;
      }
    }
    return true;
  }

  private void checkForHang() {
    if (timeline.now() - lastProgress >= PATIENCE) {
      StringBuilder state = new StringBuilder("hang:");
      for (SimulatedProcess process : present) {
        state.append("\n  ").append(shape.describe(process.id)).append(": ");
        state.append(process.isGone ? "gone" : process.player.position);
      }
      throw new AssertionError(state);
    }
    timeline.after(PATIENCE, this::checkForHang);
  }

  void crash(SimulatedProcess victim) {
    victim.kill();
    network.loseFramesInFlight(victim.id);
    timeline.after(timeline.delay(100), () -> coordinator.remove(victim.id));
  }

  /** A program has seen something new. */
  void onProgress() {
    lastProgress = timeline.now();
    if (faults != null) {
      faults.onProgress();
    }
    if (cuts != null) {
      cuts.onProgress();
    }
  }

  void onJoined(int id) {
    if (coordinator.isLive(id)) {
      coordinator.join(id);
    }
  }

  void onMessage(int id, ControlMessage message) {
    if (message instanceof Report report) {
      long[][] frames = {report.framesSent(), report.framesReceived()};
      timeline.note("report of", id, Arrays.deepToString(frames));
      oracle.onReport(id, report);
      return;
    }
    timeline.note("from process", id, message);
    if (!(message instanceof Retire)) {
      coordinator.onMessage(id, message);
    } else if (coordinator.isLive(id) && !coordinator.retire(id)) {
      fail("the last replica of a rank retired");
    }
  }

  void onExit(int id) {
    oracle.onExit(id);
    coordinator.remove(id);
  }

  void onFailure(int id, Throwable cause) {
    // The launcher does not listen to a process that has its verdict, which may well see
    // divergence.
    if (failure == null && (coordinator.isLive(id) || !(cause instanceof JobFailure))) {
      failure = cause;
    }
  }

  @Override
  public void send(int process, ControlMessage message) {
    processes[process].deliver(message);
  }

  @Override
  public void fail(String reason) {
    failure = new JobFailure(reason);
  }
}
