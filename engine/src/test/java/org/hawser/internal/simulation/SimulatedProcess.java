package org.hawser.internal.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.EngineHost;
import org.hawser.internal.core.match.ProgramThreads;
import org.hawser.internal.core.match.WaiterQuery;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.inspect.Snapshot;
import org.hawser.internal.inspect.Snapshot.Standstill;
import org.hawser.internal.process.Lifecycle;
import org.hawser.internal.process.TwinReporter;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Inspect;
import org.hawser.internal.wire.ControlMessage.Inspected;
import org.hawser.internal.wire.ControlMessage.LongWait;
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.ImageReport;

/** A real engine and its program, with simulated time in place of threads and sleep. */
final class SimulatedProcess implements EngineHost, ProgramThreads {
  private static final long WAITED = -1;
  private static final long DAY = 86_400_000_000_000L;

  int id;

  /** Null until the process has started. */
  Player player;

  /** Its program ran to the end. */
  boolean hasFinished;

  /** It runs no more, for whatever reason. */
  boolean isGone;

  /** It has stopped for a divergence, and only answers the launcher. */
  private boolean isHalted;

  Simulation simulation;
  private Timeline timeline;
  private final List<Strand> strands = new ArrayList<>();
  private final int usualPause;
  private final long bootNanos;
  private Engine engine;
  private Lifecycle lifecycle;
  private TwinReporter reporter;
  private Strand running;
  private long stoppedUntil;
  private long toLauncherAt;
  private long fromLauncherAt;

  /** What a copy of this process must say again. */
  private ControlMessage finished;

  SimulatedProcess(Simulation simulation, int id, Consumer<Player> program) {
    this.simulation = simulation;
    this.timeline = simulation.timeline;
    this.id = id;
    this.usualPause = timeline.random.nextInt(4) == 0 ? 40 : 4;
    this.bootNanos = new SplittableRandom(simulation.seed * 1000 + id).nextLong(-DAY, DAY);
    timeline.after(timeline.delay(50), new Strand(() -> live(program))::resume);
  }

  /** A thread of the program. */
  private final class Strand {
    final long name = strands.size();
    final Coroutine coroutine;
    boolean isWaiting;
    boolean isJoining;
    boolean isOver;

    Strand(Runnable body) {
      coroutine =
          new Coroutine(() -> {
            guarded(body);
            isOver = true;
            wake();
          });
      strands.add(this);
    }

    void resume() {
      if (timeline.now() < stoppedUntil) {
        timeline.at(stoppedUntil, this::resume);
      } else if (!isGone && !isHalted) {
        running = this;
        coroutine.resume();
      }
    }
  }

  /** Runs one body on this thread, and each of the others on a new one, until all are over. */
  void runAtOnce(List<Runnable> bodies) {
    List<Strand> started = new ArrayList<>();
    for (Runnable body : bodies.subList(1, bodies.size())) {
      started.add(new Strand(body));
      timeline.after(timeline.delay(50), started.getLast()::resume);
    }
    Strand main = running;
    bodies.getFirst().run();
    main.isJoining = true;
    while (!started.stream().allMatch(strand -> strand.isOver)) {
      main.isWaiting = true;
      main.coroutine.pause();
    }
    main.isJoining = false;
  }

  @Override
  public boolean areStarted() {
    return strands.size() > 1;
  }

  @Override
  public long nameOfCurrent() {
    return running.name;
  }

  @Override
  public long nanoTime(long leastOffset) {
    throw new AssertionError("the clock of threads is the journal's, which is not simulated");
  }

  private void live(Consumer<Player> program) {
    engine =
        new Engine(
            simulation.shape,
            id,
            simulation.network.viewOf(id),
            simulation.limits,
            simulation.checksTwins,
            this);
    if (engine.hasTwins()) {
      engine.allowThreads(this);
    }
    lifecycle = new Lifecycle(engine.control(), this::tellLauncher);
    reporter = new TwinReporter(engine.control(), this::tellLauncher, this::awaitKill);
    player = new Player(simulation, this, engine, lifecycle);
    if (simulation.shape.isProtected()) {
      engine.control().expectTicks();
    }
    if (simulation.joinsAtOnce) {
      simulation.onJoined(id);
    } else {
      sendToLauncher(() -> simulation.onJoined(id));
    }
    if (simulation.shape.isProtected() || simulation.isWatched) {
      timeline.after(1, this::tick);
    }
    program.accept(player);
    isGone = true;
    sendWhenQuiet(() -> simulation.onExit(id));
  }

  /** Moves from the run that it has had so far to another, as a copy that is slow to start. */
  void becomeCopy(Simulation other, int process) {
    simulation = other;
    timeline = other.timeline;
    id = process;
    strands.forEach(strand -> strand.isWaiting = false);
    toLauncherAt = 0;
    fromLauncherAt = 0;
    stoppedUntil = timeline.now() + timeline.delay(300);
    timeline.at(
        stoppedUntil,
        () -> {
          if (!isGone) {
            sendToLauncher(() -> simulation.onJoined(id));
            if (finished != null) {
              tellLauncher(finished);
            }
            List.copyOf(strands).forEach(Strand::resume);
            tick();
          }
        });
  }

  private void onMessage(ControlMessage message) {
    switch (message) {
      case Inspect question -> inspect(question.round());
      case ControlMessage.Unplug(ImageOrder order) -> {
        engine.control().cut().unplug();
        tellLauncher(
            new ControlMessage.Unplugged(
                order == null ? null : new ImageReport("", false, 0, 0, 0, 0, 0)));
      }
      case ControlMessage.Rejoin next ->
          engine.control().cut().rejoin(next.view(), id, simulation.network.viewOf(id));
      default -> {
        if (!reporter.onMessage(message)) {
          lifecycle.onMessage(message);
        }
      }
    }
  }

  /** The program computes for a while, outside the engine. */
  void compute() {
    timeline.after(timeline.delay(usualPause), running::resume);
    running.coroutine.pause();
  }

  /** Something has happened that a wait may be waiting for. */
  void wake() {
    for (Strand strand : strands) {
      if (strand.isWaiting) {
        strand.isWaiting = false;
        timeline.after(timeline.delay(usualPause), strand::resume);
      }
    }
  }

  /** Like SIGSTOP and, later, SIGCONT. */
  void stopFor(long duration) {
    stoppedUntil = timeline.now() + duration;
  }

  void kill() {
    isGone = true;
    isHalted = true; // Its stack unwinds without the lock, if a cut has shut it out.
    for (Strand strand : strands) {
      running = strand;
      strand.coroutine.end();
    }
  }

  void deliver(ControlMessage message) {
    fromLauncherAt = Math.max(fromLauncherAt, timeline.now() + timeline.delay(40));
    timeline.at(
        fromLauncherAt,
        () -> {
          timeline.note("to process", id, message);
          if (!isGone
              || !(message instanceof ControlMessage.Unplug
                  || message instanceof ControlMessage.Rejoin)) {
            onMessage(message);
          }
          wake();
        });
  }

  @Override
  public long idle(long state) {
    // Far sooner than a real process would, to put the watch for deadlocks to the test.
    if (simulation.isWatched && timeline.random.nextInt(4) == 0) {
      sendToLauncher(() -> simulation.onMessage(id, new LongWait()));
    }
    running.isWaiting = true;
    running.coroutine.pause();
    return WAITED;
  }

  private void inspect(int round) {
    WaiterQuery query = new WaiterQuery();
    engine.control().ask(query);
    timeline.after(
        timeline.delay(usualPause) + (timeline.random.nextInt(8) == 0 ? 0 : 3L * usualPause),
        () -> {
          long active = strands.stream().filter(each -> !each.isOver && !each.isJoining).count();
          List<Standstill> seen =
              query.answers().stream().map(WaiterQuery.Answer::standstill).distinct().toList();
          Standstill standstill =
              seen.size() == 1 && query.answers().size() >= active ? seen.getFirst() : null;
          Snapshot snapshot = new Snapshot(standstill, List.of(), List.of(), "");
          if (!isGone) {
            sendToLauncher(() -> simulation.onMessage(id, new Inspected(round, snapshot)));
          }
        });
  }

  @Override
  public void onFailedPoll() {
    timeline.after(timeline.delay(usualPause) + 10, running::resume);
    running.coroutine.pause();
  }

  @Override
  public void onBacklog() {}

  /** Each process has a host of its own, with its own uptime. */
  @Override
  public long nanoTime() {
    return timeline.now() - bootNanos;
  }

  /** What a process does on its way out without {@code Finalize}. */
  void exit() {
    lifecycle.exit(Long.MAX_VALUE);
    if (engine.hasTwins()) {
      reporter.tellExit();
    }
  }

  /** The engine's lock is held, perhaps by the timeline's own thread, so this cannot wait. */
  private JobFailure awaitKill() {
    isHalted = true;
    return new JobFailure("halted");
  }

  @Override
  public JobFailure fail(String reason) {
    return new JobFailure(reason);
  }

  @Override
  public JobFailure withdraw(String reason) {
    simulation.withdrawals++;
    timeline.after(timeline.delay(20), () -> simulation.crash(this));
    return awaitKill();
  }

  private void tick() {
    if (isGone || isHalted) {
      return;
    }
    if (timeline.now() >= stoppedUntil) {
      if (simulation.shape.isProtected()) {
        guarded(() -> engine.control().tick());
      }
      wake();
    }
    timeline.after(50 + timeline.delay(100), this::tick);
  }

  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | AssertionError failure) {
      if (!isHalted) {
        isGone = true;
        simulation.onFailure(id, failure);
      }
    }
  }

  private void tellLauncher(ControlMessage message) {
    finished = message instanceof ControlMessage.Finished ? message : finished;
    sendWhenQuiet(() -> simulation.onMessage(id, message));
  }

  /** A real process is quiet, or exits, only once its frames wait at their receivers. */
  private void sendWhenQuiet(Runnable delivery) {
    toLauncherAt = Math.max(toLauncherAt, simulation.network.quietTime(id));
    sendToLauncher(delivery);
  }

  private void sendToLauncher(Runnable delivery) {
    toLauncherAt = Math.max(toLauncherAt, timeline.now() + timeline.delay(20));
    timeline.at(
        toLauncherAt,
        () -> {
          if (equals(simulation.processes[id])) {
            delivery.run();
          }
        });
  }
}
