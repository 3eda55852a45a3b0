package org.hawser.internal.process;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.core.dynamic.JobStarter;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.job.ProcessLimits;
import org.hawser.internal.recording.Recorder;
import org.hawser.internal.replication.stream.EngineJournalCarrier;
import org.hawser.internal.transport.tcp.Handshake;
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
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.Wiring;
import org.jspecify.annotations.Nullable;

/** A process that {@code hawser run} started: the launcher hears of its end, and acts on it. */
final class LaunchedProcess extends AbstractRankProcess {
  private static final long ABORT_POLL_NANOS = 100_000_000;

  private final ControlSocket launcher;

  private final LauncherRegistry registry = new LauncherRegistry(this::tell);
  private final ProcessEngine parts;

  /** The first launcher's, also in a copy, since all ranks must have the same. */
  private final long seed;

  private final Lifecycle lifecycle;
  private final TwinReporter reporter;
  private final Inspector inspector;
  private final @Nullable RedundantMode redundant;
  private final @Nullable HeldSignals signals;
  private final @Nullable TwinSpawns spawns;
  private final @Nullable Recorder recorder;
  private final Thread first = Thread.currentThread();
  private final Thread exitHook;
  private final List<LinkCounts> earlierTraffic = new ArrayList<>();

  private final Set<Integer> unreplaced = ConcurrentHashMap.newKeySet();

  /** A copy gets its own. */
  private volatile Welcome job;

  /** What a copy must say again. The socket's lock guards it. */
  private ControlMessage.@Nullable Finished finished;

  private volatile boolean hasLeft;
  private volatile boolean isExiting;
  private boolean isUnplugged;

  private LaunchedProcess(ControlSocket launcher, Welcome job, int self) throws IOException {
    this.launcher = launcher;
    this.job = job;
    this.seed = job.seed();
    this.parts = new ProcessEngine(planOf(job.wiring(), job.sharedMemory(), self), registry, this);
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
    this.spawns = parts.engine.hasTwins() ? new TwinSpawns(parts.engine, this::tell) : null;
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
    ControlSocket launcher = new ControlSocket(socketPath);
    Welcome job = greet(launcher);
    try (var _ = new EarlyHeartbeat(launcher, job.heartbeatMillis())) {
      LaunchedProcess process = new LaunchedProcess(launcher, job, selfIn(job.shape()));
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

  private static Welcome greet(ControlSocket launcher) throws IOException {
    launcher.send(
        new Hello(
            numberIn(ControlMessage.RANK_VARIABLE), numberIn(ControlMessage.REPLICA_VARIABLE)));
    if (launcher.receive() instanceof Welcome job) {
      return job;
    }
    throw new ProtocolException("the launcher sent no welcome");
  }

  private static int selfIn(JobShape shape) throws IOException {
    return shape.process(
        numberIn(ControlMessage.RANK_VARIABLE), numberIn(ControlMessage.REPLICA_VARIABLE));
  }

  private ProcessEngine.Plan planOf(Wiring wiring, String sharedMemory, int self) {
    String secretInHex = ProcessImages.variable(ControlMessage.SECRET_VARIABLE);
    byte[] secret = secretInHex == null ? null : HexFormat.of().parseHex(secretInHex);
    return new ProcessEngine.Plan(
        job.shape(), self, wiring, reachable(sharedMemory), secret, job.checkTwins());
  }

  private static Path socketPath() {
    return Path.of(requireNonNull(ProcessImages.variable(ControlMessage.SOCKET_VARIABLE)));
  }

  /** A container may hide the first of the {@code paths}, or another user namespace the second. */
  private static String reachable(String paths) {
    List<String> all = List.of(paths.split("\n", -1));
    return new File(all.getFirst()).canWrite() ? all.getFirst() : all.getLast();
  }

  private static int numberIn(String variable) throws IOException {
    try {
      return Integer.parseInt(ProcessImages.variable(variable));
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
  public JobStarter jobStarter() {
    return spawns == null ? super.jobStarter() : spawns;
  }

  @Override
  public int program() {
    return job.program();
  }

  @Override
  public long jobSeed() {
    return seed;
  }

  @Override
  public @Nullable Path jobDirectory() {
    // Each host has a directory of its own, and a checkpoint holds none of them.
    return parts.links().isOnOneHost && !job.shape().isResumable()
        ? socketPath().getParent()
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
    List<LinkCounts> traffic = new ArrayList<>(earlierTraffic);
    traffic.addAll(parts.links().traffic());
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

  @Override
  public void onPool(boolean isInside, boolean isWholeProgram) {
    tell(new ControlMessage.Pooled(isInside, isWholeProgram));
  }

  @Override
  public boolean restart(int rank) {
    if (job.shape().isProtected() || unreplaced.contains(rank)) {
      return false;
    }
    registry.forget(rank);
    parts.engine.incidents().renew(rank);
    tell(new ControlMessage.Restart(rank));
    return true;
  }

  @Override
  public RuntimeException abortRanks(int[] ranks, int exitCode, String reason) {
    flushOutput();
    tell(new ControlMessage.AbortRanks(ranks, exitCode, reason));
    awaitKill();
    return halt(exitCode);
  }

  @Override
  public JobFailure withdraw(String reason) {
    tell(new ControlMessage.Withdrawal(reason));
    awaitKill();
    return halt(1);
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
      case ControlMessage.Twins met -> registry.onTwins(met);
      // A failure ends this job, and this thread must then go on listening.
      case ControlMessage.SpawnEnded ended when spawns != null ->
          startDaemon("hawser-spawned", () -> spawns.onEnd(ended));
      case Machines run -> registry.onMachines(run);
      case Inspect(int round) ->
          inspector.inspect(snapshot -> tell(new Inspected(round, snapshot)));
      case Clock question -> tell(new Clock(question.launcherNanos(), System.nanoTime()));
      case Flush _ -> flushRecords();
      case CallMe(int process, long purpose) -> {
        if (!isUnplugged) {
          parts.links().tcp().callBack(process, purpose);
        }
      }
      case ControlMessage.Unplug(ImageOrder order) -> unplug(order);
      case ControlMessage.Rejoin next -> rejoin(next);
      case ControlMessage.Hold _ when signals != null -> signals.onHold();
      case ControlMessage.Deliver order when signals != null -> signals.onDeliver(order);
      case Serve _ -> parts.startProgressThread();
      case ControlMessage.Restart(int refused) -> {
        unreplaced.add(refused);
        parts.engine.control().submitVerdict(refused, false, () -> {});
      }
      default -> {
        if (!reporter.onMessage(message)) {
          lifecycle.onMessage(message);
          parts.host.onBacklog();
        }
      }
    }
  }

  private void unplug(@Nullable ImageOrder order) {
    isUnplugged = true;
    try {
      parts.unplug();
    } catch (IOException e) {
      throw fail("cannot close the links for a cut: " + e);
    }
    addTraffic(parts.links().traffic());
    if (order == null) {
      tell(new ControlMessage.Unplugged(null));
    } else if (recorder == null) {
      var _ = takeImage(order);
    } else {
      recorder.whileCopying(() -> takeImage(order));
    }
  }

  /** One entry for each peer and route, however many views there are. */
  private void addTraffic(List<LinkCounts> ofView) {
    for (LinkCounts link : ofView) {
      LinkCounts sum = link;
      for (LinkCounts earlier : List.copyOf(earlierTraffic)) {
        if (earlier.hasSameWayAs(link)) {
          earlierTraffic.remove(earlier);
          sum = link.plus(earlier);
        }
      }
      earlierTraffic.add(sum);
    }
  }

  /** Returns whether this is a copy. No other thread is in the middle of a message meanwhile. */
  private boolean takeImage(ImageOrder order) {
    boolean isForFile = order.purpose() == ImageOrder.Purpose.CHECKPOINT;
    synchronized (launcher) {
      ProcessImages.TakenImage taken =
          ProcessImages.take(
              order,
              isForFile ? order.name() : socketPath().resolveSibling(order.name()).toString());
      if (taken == null) {
        greetAsCopy();
        return true;
      }
      tell(new ControlMessage.Unplugged(taken.report()));
      if (taken.writer() != 0) {
        int copies = ProcessImages.copiesMade();
        startDaemon(
            "hawser-image",
            () ->
                ProcessImages.awaitWriter(
                    taken.writer(),
                    copies,
                    failure -> tell(new ControlMessage.Written(order.name(), failure))));
      }
      return false;
    }
  }

  private void greetAsCopy() {
    earlierTraffic.clear();
    if (signals != null) {
      signals.recount();
    }
    try {
      launcher.reconnect(socketPath().toString());
      job = greet(launcher);
      Handshake.reseed(job.seed() ^ System.nanoTime() ^ (long) selfIn(job.shape()) << 48);
    } catch (IOException e) {
      onLauncherLost();
    }
    tell(new Machine(OwnMachine.REPRESENTATION.word()));
    if (finished != null) {
      tell(finished);
    }
  }

  private void rejoin(ControlMessage.Rejoin next) {
    registry.onView();
    EngineJournalCarrier journal = parts.engine.control().journal();
    if (journal != null) {
      journal.keepChangesUnder(next.undoEpoch());
    }
    try {
      parts.rejoin(next.view(), planOf(next.wiring(), next.sharedMemory(), selfIn(job.shape())));
    } catch (IOException e) {
      throw fail("cannot open the links after a cut: " + e);
    }
    isUnplugged = false;
    tell(new ControlMessage.Rejoined());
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
      synchronized (launcher) {
        finished = message instanceof ControlMessage.Finished last ? last : finished;
        launcher.send(message);
      }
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
