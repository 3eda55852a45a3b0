package org.hawser.internal.runtime.agent;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.runtime.host.JournalUpdate;
import org.hawser.internal.runtime.host.LocalHost;
import org.hawser.internal.runtime.host.SignalWitness;
import org.hawser.internal.runtime.pmi.PmiEvent;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.stdio.Copier;
import org.hawser.internal.runtime.stdio.Pipes;
import org.hawser.internal.runtime.wire.AgentMessage;
import org.hawser.internal.runtime.wire.AgentMessage.Bye;
import org.hawser.internal.runtime.wire.AgentMessage.Control;
import org.hawser.internal.runtime.wire.AgentMessage.Disconnected;
import org.hawser.internal.runtime.wire.AgentMessage.Exited;
import org.hawser.internal.runtime.wire.AgentMessage.Fault;
import org.hawser.internal.runtime.wire.AgentMessage.JobSignal;
import org.hawser.internal.runtime.wire.AgentMessage.Journal;
import org.hawser.internal.runtime.wire.AgentMessage.Kill;
import org.hawser.internal.runtime.wire.AgentMessage.OfFlow;
import org.hawser.internal.runtime.wire.AgentMessage.OfProcess;
import org.hawser.internal.runtime.wire.AgentMessage.Paused;
import org.hawser.internal.runtime.wire.AgentMessage.Pmi;
import org.hawser.internal.runtime.wire.AgentMessage.Ready;
import org.hawser.internal.runtime.wire.AgentMessage.Refusal;
import org.hawser.internal.runtime.wire.AgentMessage.Setup;
import org.hawser.internal.runtime.wire.AgentMessage.Signal;
import org.hawser.internal.runtime.wire.AgentMessage.Start;
import org.hawser.internal.runtime.wire.AgentMessage.Stop;
import org.hawser.internal.runtime.wire.AgentMessage.Stopped;
import org.hawser.internal.runtime.wire.AgentSession;
import org.hawser.internal.runtime.wire.Flows;
import org.hawser.internal.runtime.wire.MessageConnection;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Hello;

/**
 * Does for one job on this host what the launcher says, and decides only one thing: to end
 * everything when the launcher may have given the host up. That is when no word of the agent's that
 * is younger than the time-out has been confirmed. The launcher waits longer before it lets twins
 * take over.
 */
final class Agent implements JobHost.Listener, AutoCloseable {
  private static final long TICK_MILLIS = 50;
  private static final long PAUSE_CHECK_NANOS = 250_000_000;
  private static final int MAX_ORDERS = 1 << 14;
  private static final long LEAVE_MILLIS = 1_000;

  /** Half of what the launcher waits beyond the time-out. */
  private static final long LEASE_SLACK_MILLIS = 500;

  private final Setup setup;
  private final JobShape shape;

  private final LocalHost host;
  private final AgentSession session;
  private final Flows flows;
  private final BlockingQueue<AgentMessage> orders = new ArrayBlockingQueue<>(MAX_ORDERS);

  /** By the owner of the stream. They are made before the launcher can write to them. */
  private final Map<Integer, InputStream> inputs = new ConcurrentHashMap<>();

  private final Map<Integer, InputStream> images = new ConcurrentHashMap<>();
  private final List<Copier> outputs = new ArrayList<>();

  /** Whether each process that sends no heartbeats was last reported as stopped. */
  private final Map<Integer, Boolean> unconnected = new HashMap<>();

  private long pausesCheckedNanos = System.nanoTime();
  private long stoppedNanos;
  private boolean isStopped;
  private boolean isDismissed;

  Agent(Setup setup, LocalHost host) {
    this.setup = setup;
    this.shape = setup.shape();

    this.host = host;
    session = new AgentSession(setup.timeoutMillis(), this::receive);
    flows = new Flows(session);
    for (int process : setup.processes()) {
      if (shape.rankOf(process) == 0) {
        inputs.put(process, flows.reader(process, Flows.Kind.INPUT));
      }
    }
  }

  /** Returns when no process runs any more. */
  void serve(MessageConnection pipes) throws IOException, InterruptedException {
    pipes.send(
        new Ready(
            host.sharedMemory(0),
            Arrays.stream(setup.processes()).mapToObj(host::binding).toList()));
    session.attach(pipes);
    LauncherDialer caller = LauncherDialer.start(setup, session, pipes);
    LauncherPatience patience = new LauncherPatience(session, setup.timeoutMillis());
    while (!isDismissed && !patience.hasRunOut() && !caller.isLauncherGone()) {
      renewLease();
      AgentMessage order = orders.poll();
      if (order != null) {
        obey(order);
      }
      host.poll(orders.isEmpty() && !isDismissed ? TICK_MILLIS : 0, this);
      reportPauses();
      if (isStopped) {
        outputs.forEach(output -> output.abandonIfStray(stoppedNanos));
      }
    }
    if (!isDismissed) {
      session.close(); // The deaths that follow are no news of the program's.
      host.killAtOnce();
    }
    host.stopAll();
  }

  /**
   * This process has been sent a signal. A host that shuts down sends SIGTERM too, and that must
   * not end a job that can do without it. Any thread may call it.
   */
  void onSignal(String name) {
    boolean isExpendable =
        shape.isReplicated()
            || shape.survivesRanks()
            || setup.settings().pmi().protocol() == PmiProtocol.NONE;
    if (name.equals("TERM") && isExpendable) {
      var _ =
          CompletableFuture.runAsync(
              () -> {
                var _ = orders.offer(new JobSignal(name));
                host.wake();
              },
              CompletableFuture.delayedExecutor(SignalWitness.DELAY_MILLIS, TimeUnit.MILLISECONDS));
    } else {
      session.send(new JobSignal(name));
    }
  }

  /** The agent cannot end its processes while it is frozen with them, but the kernel can. */
  private void renewLease() {
    long nowNanos = System.nanoTime();
    long leftMillis = setup.timeoutMillis() - session.unconfirmedMillis() + LEASE_SLACK_MILLIS;
    host.lease(nowNanos + TimeUnit.MILLISECONDS.toNanos(leftMillis));
  }

  /** Tells the launcher that nothing is left, and gives it a moment to hang up. */
  void takeLeave() throws InterruptedException {
    session.send(new Bye());
    for (int millis = 0; isDismissed && !session.isBroken() && millis < LEAVE_MILLIS; millis++) {
      Thread.sleep(1);
    }
  }

  /** Ends the threads that carry the job's messages and streams. */
  @Override
  public void close() {
    session.close();
    flows.cut();
    orders.clear();
  }

  private void receive(AgentMessage message) throws IOException, InterruptedException {
    if (message instanceof OfFlow traffic) {
      flows.accept(traffic);
    } else if (message instanceof OfProcess order && !shape.exists(order.process())) {
      throw MessageConnection.unexpected(message);
    } else {
      if (message instanceof AgentMessage.Restore copy) {
        expect(copy);
      }
      orders.put(message);
      host.wake();
    }
  }

  private void expect(AgentMessage.Restore copy) {
    if (shape.rankOf(copy.process()) == 0) {
      inputs.put(copy.owner(), flows.reader(copy.owner(), Flows.Kind.INPUT));
    }
    if (copy.isSent()) {
      images.put(copy.owner(), flows.reader(copy.owner(), Flows.Kind.IMAGE));
    }
  }

  private void obey(AgentMessage order) throws IOException, InterruptedException {
    switch (order) {
      case Start(int process) -> start(process, process);
      case AgentMessage.StartAgain(int process, int owner) -> start(process, owner);
      case AgentMessage.Restore(int process, int owner, String image, boolean _) ->
          attach(
              process, owner, host.restore(process, inputOf(owner), image, images.remove(owner)));
      case AgentMessage.SendImage(int _, int owner, String image) -> {
        var _ = Copier.start(host.readImage(image), flows.writer(owner, Flows.Kind.IMAGE));
      }
      case Kill(int process) -> host.kill(process);
      case Control(int process, ControlMessage message) -> host.send(process, message);
      case Journal(int process, JournalUpdate update) -> host.pass(process, update);
      case Signal(int process, String name) -> host.signal(process, name);
      case Pmi(int process, PmiEvent.Fence fence) -> host.release(process, fence);
      case JobSignal(String name) -> host.signalAll(name);
      case Stop _ -> stop();
      case Bye _ -> isDismissed = true;
      default -> throw MessageConnection.unexpected(order);
    }
  }

  private void start(int process, int owner) {
    try {
      Redirect input = inputOf(owner);
      attach(
          process,
          owner,
          Pipes.of(owner == process ? host.start(process, input) : host.restart(process, input)));
    } catch (IOException e) {
      onProtocolError(process, "could not be started: " + Refusal.of(e).reason());
      attach(process, owner, Pipes.none());
      unconnected.remove(process);
    }
  }

  private Redirect inputOf(int owner) {
    return inputs.containsKey(owner) ? Redirect.PIPE : Redirect.from(new File("/dev/null"));
  }

  private void attach(int process, int owner, Pipes pipes) {
    unconnected.put(process, false);
    outputs.add(Copier.start(pipes.output(), flows.writer(owner, Flows.Kind.OUTPUT)));
    outputs.add(Copier.start(pipes.error(), flows.writer(owner, Flows.Kind.ERROR)));
    InputStream input = inputs.remove(owner);
    if (input != null) {
      var _ = Copier.start(input, pipes.input());
    }
  }

  private void stop() throws InterruptedException {
    host.stopAll();
    session.send(new Stopped());
    long deadlineNanos = System.nanoTime() + LocalHost.DESCENDANT_GRACE.toNanos();
    for (Copier output : outputs) {
      if (!output.await(deadlineNanos)) {
        host.killDescendants();
        break;
      }
    }
    isStopped = true;
    stoppedNanos = System.nanoTime();
  }

  private void reportPauses() {
    if (shape.isReplicated() && System.nanoTime() - pausesCheckedNanos > PAUSE_CHECK_NANOS) {
      pausesCheckedNanos = System.nanoTime();
      for (Map.Entry<Integer, Boolean> entry : unconnected.entrySet()) {
        boolean isPaused = host.isStopped(entry.getKey());
        if (entry.setValue(isPaused) != isPaused) {
          session.send(new Paused(entry.getKey(), isPaused));
        }
      }
    }
  }

  @Override
  public void onStarted(int process, long pid) {
    session.send(new AgentMessage.Started(process, pid));
  }

  @Override
  public boolean onHello(int process) {
    if (unconnected.remove(process) == null) {
      return false;
    }
    onMessage(process, new Hello(shape.rankOf(process), shape.replicaOf(process)));
    return true;
  }

  @Override
  public void onMessage(int process, ControlMessage message) {
    session.send(new Control(process, message));
  }

  @Override
  public void onPmi(int process, PmiEvent event) {
    session.send(new Pmi(process, event));
  }

  @Override
  public void onJournal(int process, JournalUpdate update) {
    session.send(new Journal(process, update));
  }

  @Override
  public void onProtocolError(int process, String problem) {
    session.send(new Fault(process, problem));
  }

  @Override
  public void onDisconnect(int process) {
    unconnected.put(process, false);
    session.send(new Paused(process, false));
    session.send(new Disconnected(process));
  }

  @Override
  public void onExit(int process, int exitCode) {
    unconnected.remove(process);
    session.send(new Exited(process, exitCode));
  }
}
