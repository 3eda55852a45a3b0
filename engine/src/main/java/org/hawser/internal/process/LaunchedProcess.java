package org.hawser.internal.process;

import java.io.File;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.job.ProcessLimits;
import org.hawser.internal.recording.Recorder;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Abort;
import org.hawser.internal.wire.ControlMessage.CallMe;
import org.hawser.internal.wire.ControlMessage.Clock;
import org.hawser.internal.wire.ControlMessage.Crash;
import org.hawser.internal.wire.ControlMessage.Flush;
import org.hawser.internal.wire.ControlMessage.Heartbeat;
import org.hawser.internal.wire.ControlMessage.Hello;
import org.hawser.internal.wire.ControlMessage.Inspect;
import org.hawser.internal.wire.ControlMessage.Inspected;
import org.hawser.internal.wire.ControlMessage.Located;
import org.hawser.internal.wire.ControlMessage.LongWait;
import org.hawser.internal.wire.ControlMessage.Machine;
import org.hawser.internal.wire.ControlMessage.Machines;
import org.hawser.internal.wire.ControlMessage.Serve;
import org.hawser.internal.wire.ControlMessage.Traffic;
import org.hawser.internal.wire.ControlMessage.Welcome;
import org.jspecify.annotations.Nullable;

/** A process that {@code hawser run} started: the launcher hears of its end, and acts on it. */
final class LaunchedProcess extends AbstractRankProcess {
  private static final long ABORT_POLL_NANOS = 100_000_000;

  private final ControlSocket launcher;
  private final Welcome job;
  private final LauncherRegistry registry = new LauncherRegistry(this::tell);
  private final ProcessEngine parts;
  private final Lifecycle lifecycle;
  private final TwinReporter reporter;
  private final Inspector inspector;
  private final @Nullable RedundantMode redundant;
  private final @Nullable HeldSignals signals;
  private final @Nullable Recorder recorder;
  private final Thread first = Thread.currentThread();
  private final Thread exitHook;
  private volatile boolean hasLeft;
  private volatile boolean isExiting;

  private LaunchedProcess(ControlSocket launcher, Welcome job, int self) throws IOException {
    this.launcher = launcher;
    this.job = job;
    String secretInHex = System.getenv(ControlMessage.SECRET_VARIABLE);
    byte[] secret = secretInHex == null ? null : HexFormat.of().parseHex(secretInHex);
    ProcessEngine.Plan plan =
        new ProcessEngine.Plan(
            job.shape(),
            self,
            job.wiring(),
            reachable(job.sharedMemory()),
            secret,
            job.checkTwins());
    this.parts = new ProcessEngine(plan, registry, this);
    this.lifecycle = new Lifecycle(parts.engine.control(), this::tell);
    this.redundant = job.redundant() ? new RedundantMode(job.shape(), self, lifecycle) : null;
    this.reporter =
        new TwinReporter(parts.engine.control(), this::tell, this::awaitDivergenceReport);
    if (parts.engine.control().journal() != null) {
      parts.engine.clock().startFrom(ProgramClock.raiseOffset(Long.MIN_VALUE));
    }
    this.signals =
        parts.engine.control().journal() == null
            ? null
            : new HeldSignals(parts.engine.control().position(), this::tell);
    this.inspector = new Inspector(parts.engine);
    this.recorder =
        job.maxEvents() < 0
            ? null
            : ProcessRecording.attach(parts.engine, job.maxEvents(), this::tell);
    parts.host.onLongWait(() -> tell(new LongWait()));
    this.exitHook = watchForEnd(this::beforeExit);
  }

  static LaunchedProcess join(String socketPath) throws IOException {
    int rank = numberIn(ControlMessage.RANK_VARIABLE);
    int replica = numberIn(ControlMessage.REPLICA_VARIABLE);
    ControlSocket launcher = new ControlSocket(socketPath);
    launcher.send(new Hello(rank, replica));
    if (!(launcher.receive() instanceof Welcome job)) {
      throw new ProtocolException("the launcher sent no welcome");
    }
    try {
      LaunchedProcess process =
          new LaunchedProcess(launcher, job, job.shape().process(rank, replica));
      launcher.send(new Machine(OwnMachine.REPRESENTATION.word()));
      process.startThreads();
      return process;
    } catch (IOException e) {
      String reason = "cannot start rank " + rank + ": " + e;
      String explained = ProcessLimits.explain(reason);
      if (!explained.equals(reason)) {
        // Every process has that limit, and one line says it better than an exception in each.
        launcher.send(new Abort(1, explained));
        while (true) {
          var _ = launcher.receive();
        }
      }
      throw e;
    }
  }

  /** A container may hide the first of the {@code paths}, or another user namespace the second. */
  private static String reachable(String paths) {
    List<String> all = List.of(paths.split("\n", -1));
    return new File(all.getFirst()).canWrite() ? all.getFirst() : all.getLast();
  }

  private static int numberIn(String variable) throws IOException {
    try {
      return Integer.parseInt(System.getenv(variable));
    } catch (NumberFormatException e) {
      throw new IOException(variable + " is not a number: " + System.getenv(variable), e);
    }
  }

  private void startThreads() {
    startDaemon("hawser-control", this::listen);
    if (job.heartbeatMillis() > 0) {
      startDaemon("hawser-heartbeat", this::beat);
    }
    if (recorder != null) {
      startDaemon("hawser-recorder", recorder::flushForEver);
    }
    parts.start();
  }

  @Override
  ProcessEngine parts() {
    return parts;
  }

  @Override
  public int program() {
    return job.program();
  }

  @Override
  public long jobSeed() {
    return job.seed();
  }

  @Override
  public @Nullable Path jobDirectory() {
    // Each host has a directory of its own.
    return parts.isOnOneHost
        ? Path.of(System.getenv(ControlMessage.SOCKET_VARIABLE)).getParent()
        : null;
  }

  @Override
  public void profilingControl(int process) {
    if (redundant != null) {
      redundant.onPcontrol(process);
    }
  }

  @Override
  public boolean watchesBarriers() {
    return redundant != null;
  }

  @Override
  public void afterWorldBarrier() {
    if (redundant != null && !redundant.survivesBarrier()) {
      // Not exit: the program's shutdown hooks would print or write what its twin is yet to.
      halt(0);
    }
  }

  @Override
  public void finish() {
    if (parts.engine.hasTwins() && !Thread.currentThread().equals(first) && isShuttingDown()) {
      return; // It would race with the exit hook, and twins would seem to end at different places.
    }
    lifecycle.finish();
    if (parts.engine.control().journal() != null) {
      long _ = ProgramClock.raiseOffset(parts.engine.clock().offset());
    }
    hasLeft = true;
    if (signals != null) {
      signals.release();
    }
    List<LinkCounts> traffic = parts.traffic();
    if (!traffic.isEmpty()) {
      tell(new Traffic(traffic));
    }
    flushRecords();
  }

  /** The JDK tells this only by its choice of a refusal. */
  private boolean isShuttingDown() {
    try {
      Runtime.getRuntime().addShutdownHook(exitHook);
      return false;
    } catch (IllegalArgumentException | IllegalStateException refusal) {
      return refusal instanceof IllegalStateException;
    }
  }

  @Override
  int reportAbort(int exitCode, String reason) {
    if (signals != null) {
      signals.release(); // The error may be that a peer has run its handler sooner, and left.
    }

    tell(new Abort(exitCode, reason));
    awaitKill();
    return exitCode;
  }

  @Override
  int reportCrash(String stackTrace) {
    tell(new Crash(stackTrace)); // A twin may go on, so the launcher need not kill.
    return 1;
  }

  private JobFailure awaitDivergenceReport() {
    flushOutput();
    awaitKill();
    return halt(1);
  }

  /** The launcher kills this process; if it has gone itself, the control thread halts it. */
  private void awaitKill() {
    while (!isExiting) {
      Thread.interrupted();
      LockSupport.parkNanos(ABORT_POLL_NANOS);
    }
  }

  private void beforeExit() {
    if (!hasLeft) {
      lifecycle.exit(parts.patienceNanos());
      if (parts.engine.hasTwins()) {
        reporter.tellExit();
      }
    }
    close();
    lifecycle.abandon();
  }

  private void listen() {
    try {
      while (true) {
        onMessage(launcher.receive());
      }
    } catch (IOException e) {
      onLauncherLost();
    }
  }

  private void onMessage(ControlMessage message) {
    switch (message) {
      case Located located -> registry.onLocated(located);
      case Machines run -> registry.onMachines(run);
      case Inspect(int round) ->
          inspector.inspect(snapshot -> tell(new Inspected(round, snapshot)));
      case Clock question -> tell(new Clock(question.launcherNanos(), System.nanoTime()));
      case Flush _ -> flushRecords();
      case CallMe(int process, long purpose) -> parts.tcp().callBack(process, purpose);
      case ControlMessage.Hold _ when signals != null -> signals.onHold();
      case ControlMessage.Deliver order when signals != null -> signals.onDeliver(order);
      case Serve _ -> parts.startProgressThread();
      default -> {
        if (!reporter.onMessage(message)) {
          lifecycle.onMessage(message);
          parts.host.onBacklog();
        }
      }
    }
  }

  private void beat() {
    while (!isExiting) {
      if (parts.engine.hasTwins()) {
        reporter.tellPosition();
      } else {
        tell(new Heartbeat());
      }
      if (signals != null && !hasLeft) {
        signals.tellCaught();
      }
      LockSupport.parkNanos(job.heartbeatMillis() * 1_000_000L);
    }
  }

  private void tell(ControlMessage message) {
    try {
      launcher.send(message);
    } catch (IOException e) {
      onLauncherLost();
    }
  }

  private void onLauncherLost() {
    if (!isExiting) {
      Runtime.getRuntime().halt(1);
    }
  }

  private void flushRecords() {
    if (recorder != null) {
      recorder.flush();
    }
  }

  @Override
  void close() {
    isExiting = true;
    flushRecords();
    launcher.close();
    parts.close();
  }
}
