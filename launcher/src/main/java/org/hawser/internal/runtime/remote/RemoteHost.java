package org.hawser.internal.runtime.remote;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.runtime.host.JournalUpdate;
import org.hawser.internal.runtime.host.LocalHost;
import org.hawser.internal.runtime.pmi.PmiEvent;
import org.hawser.internal.runtime.stdio.Copier;
import org.hawser.internal.runtime.stdio.Pipes;
import org.hawser.internal.runtime.wire.AgentMessage;
import org.hawser.internal.runtime.wire.AgentMessage.Bye;
import org.hawser.internal.runtime.wire.AgentMessage.CallBack;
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
import org.hawser.internal.runtime.wire.AgentMessage.Signal;
import org.hawser.internal.runtime.wire.AgentMessage.Start;
import org.hawser.internal.runtime.wire.AgentMessage.Stop;
import org.hawser.internal.runtime.wire.AgentMessage.Stopped;
import org.hawser.internal.runtime.wire.AgentSession;
import org.hawser.internal.runtime.wire.Flows;
import org.hawser.internal.runtime.wire.MessageConnection;
import org.hawser.internal.transport.tcp.ConnectionMethod;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Hello;
import org.jspecify.annotations.Nullable;

/** One job's processes on another host. One thread drives it, and only the waits block. */
public final class RemoteHost implements JobHost {
  /** What only another host can bring about. */
  public interface Listener extends JobHost.Listener {
    /** They have ended, or will never act again. {@code cause} continues "the host ...". */
    void onHostLost(int[] processes, String cause);
  }

  private static final int MAX_RECEIVED = 1 << 14;

  private final HostAccess host;
  private final int[] processes;
  private final Runnable wake;
  private final AgentSession session;
  private final Flows flows;
  private final AgentLink link;
  private final BlockingQueue<OfProcess> received = new LinkedBlockingQueue<>(MAX_RECEIVED);

  private final Queue<String> signals = new LinkedBlockingQueue<>(MAX_RECEIVED);

  /** Those that the host was last given, each with the number that its streams have. */
  private final Map<Integer, Integer> ownerByProcess = new ConcurrentSkipListMap<>();

  private final BitSet running = new BitSet();
  private final BitSet paused = new BitSet();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile @Nullable Ready ready;
  private volatile boolean isStopping;
  private boolean isLost;

  /**
   * Logs in, unless the runtime already has an agent there.
   *
   * @param processes in order
   * @param wake called from any thread when there is something to {@link #poll}
   */
  public RemoteHost(
      HostAccess host, SharedLogins logins, int[] processes, Duration failureTimeout, Runnable wake)
      throws IOException {
    this.host = host;
    this.processes = processes;
    this.wake = wake;
    Arrays.stream(processes).forEach(process -> ownerByProcess.put(process, process));
    session = new AgentSession(failureTimeout.toMillis(), this::receive);
    flows = new Flows(session);
    link =
        new AgentLink(
            logins.pipesTo(host, failureTimeout),
            session,
            failureTimeout,
            failureTimeout.toMillis(),
            this::onSessionEnd);
  }

  /** Sets about making the host ready. Its agent calls the launcher in that way. */
  public void setUp(AgentSetup setup, AgentListener listener, int number, ConnectionMethod method)
      throws IOException {
    CallBack callBack = listener.invite(number, session, method);
    link.start(
        (pipes, onProgress) ->
            ready = setup.give(host.setup(), pipes, processes, callBack, onProgress),
        wake);
  }

  public boolean isLost() {
    return link.isHostLost();
  }

  public boolean isReady() {
    return link.isReady();
  }

  /** Why the host will never be ready, in a sentence for the user. */
  public @Nullable String startFailure() {
    String cause = link.failure();
    Front front = host.position().front();
    String name = host.name() + (front == null ? "" : " behind " + front.host().name());
    return cause == null || isReady() ? null : "cannot start on host " + name + ": " + cause;
  }

  private void receive(AgentMessage message) throws IOException, InterruptedException {
    switch (message) {
      case OfFlow traffic -> flows.accept(traffic);
      case Stopped _ -> stopped.countDown();
      case Bye _ -> link.dismiss();
      case JobSignal(String name) -> {
        var _ = signals.offer(name);
        wake.run();
      }
      case OfProcess item when item.process() >= 0 -> {
        if (!isStopping) {
          received.put(item);
          wake.run();
        }
      }
      default -> throw MessageConnection.unexpected(message);
    }
  }

  private void onSessionEnd() {
    flows.cut();
    stopped.countDown();
    wake.run();
  }

  public Pipes start(int process) {
    Pipes pipes = pipesOf(process, process);
    session.send(new Start(process));
    return pipes;
  }

  /** As {@link LocalHost#restart}. No other stream of the job has had that {@code owner}. */
  public Pipes restart(int process, int owner) {
    Pipes pipes = pipesOf(process, owner);
    paused.clear(process);
    session.send(new AgentMessage.StartAgain(process, owner));
    return pipes;
  }

  /** As {@link LocalHost#restore}. No other stream of the job has had that {@code owner}. */
  public Pipes restore(int process, int owner, String image, @Nullable InputStream content) {
    Pipes pipes = pipesOf(process, owner);
    paused.clear(process);
    OutputStream sink = content == null ? null : flows.writer(owner, Flows.Kind.IMAGE);
    session.send(new AgentMessage.Restore(process, owner, image, content != null));
    if (content != null && sink != null) {
      var _ = Copier.start(content, sink);
    }
    return pipes;
  }

  private Pipes pipesOf(int process, int owner) {
    InputStream output = flows.reader(owner, Flows.Kind.OUTPUT);
    InputStream error = flows.reader(owner, Flows.Kind.ERROR);
    ownerByProcess.put(process, owner);
    running.set(process);
    return new Pipes(flows.writer(owner, Flows.Kind.INPUT), output, error, true);
  }

  /** The image that {@code original} offers under that name. */
  public InputStream readImage(int original, int owner, String image) {
    InputStream content = flows.reader(owner, Flows.Kind.IMAGE);
    session.send(new AgentMessage.SendImage(original, owner, image));
    return content;
  }

  /** Its next incarnation is on another host. */
  public void giveAway(int process) {
    ownerByProcess.remove(process);
  }

  /** Tells {@code listener} what has happened. */
  public void poll(Listener listener) {
    String cause = link.failure();
    for (OfProcess item = received.poll(); item != null; item = received.poll()) {
      if (running.get(item.process())) {
        tell(item, listener);
      }
    }
    if (cause != null && !isLost) {
      isLost = true;
      running.clear();
      listener.onHostLost(
          ownerByProcess.keySet().stream().mapToInt(Integer::intValue).toArray(), cause);
    }
  }

  private void tell(OfProcess item, Listener listener) {
    int process = item.process();
    switch (item) {
      case Control(int _, Hello _) -> listener.onHello(process);
      case Control(int _, ControlMessage message) -> listener.onMessage(process, message);
      case Fault(int _, String problem) -> listener.onProtocolError(process, problem);
      case Disconnected _ -> listener.onDisconnect(process);
      case Paused(int _, boolean isPaused) -> paused.set(process, isPaused);
      case Exited(int _, int exitCode) -> {
        running.clear(process);
        listener.onExit(process, exitCode);
      }
      case Pmi(int _, PmiEvent event) -> listener.onPmi(process, event);
      case Journal(int _, JournalUpdate told) -> listener.onJournal(process, told);
      case AgentMessage.Started(int _, long pid) -> listener.onStarted(process, pid);
      case Start _,
          AgentMessage.StartAgain _,
          Kill _,
          Signal _,
          AgentMessage.Restore _,
          AgentMessage.SendImage _ ->
          listener.onProtocolError(process, "has an agent that gives orders");
    }
  }

  @Override
  public String sharedMemory(int process) {
    return requireNonNull(ready).sharedMemory();
  }

  /** As {@link LocalHost#binding}, once the host is ready. */
  public String binding(int process) {
    List<String> bindings = requireNonNull(ready).bindings();
    int index = Arrays.binarySearch(processes, process);
    return index < bindings.size() ? bindings.get(index) : "";
  }

  /** As {@link LocalHost#signalAll}. */
  public void signalAll(String signal) {
    session.send(new JobSignal(signal));
  }

  /** The next signal for the job that the agent has been sent, if there is one. */
  public @Nullable String pollSignal() {
    return signals.poll();
  }

  @Override
  public void send(int process, ControlMessage message) {
    session.send(new Control(process, message));
  }

  @Override
  public void pass(int process, JournalUpdate told) {
    session.send(new Journal(process, told));
  }

  @Override
  public void kill(int process) {
    session.send(new Kill(process));
  }

  @Override
  public void signal(int process, String signal) {
    session.send(new Signal(process, signal));
  }

  @Override
  public void release(int process, PmiEvent.Fence fence) {
    session.send(new Pmi(process, fence));
  }

  @Override
  public boolean isStopped(int process) {
    return paused.get(process);
  }

  @Override
  public boolean isAnswering(int process) {
    return session.isAnswering();
  }

  /** Whether all of the process's output has come. */
  public boolean hasWholeOutput(int process) {
    int owner = ownerByProcess.getOrDefault(process, process);
    return !flows.awaits(owner, Flows.Kind.OUTPUT) && !flows.awaits(owner, Flows.Kind.ERROR);
  }

  /** Has every process killed. */
  public void stopAll() {
    isStopping = true;
    received.clear();
    session.send(new Stop());
    if (!isReady()) {
      link.dismiss();
    }
  }

  /** A host that is silent at the deadline is left to end its processes by itself. */
  public void awaitStop(long deadlineNanos) throws InterruptedException {
    if (!stopped.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      link.dismiss();
    }
  }

  /** Tells the agent to clean up and go. */
  public void dismiss() {
    isStopping = true;
    received.clear();
    link.expectLeave();
    session.send(new Bye());
    if (!isReady()) {
      link.dismiss();
    }
  }

  public void awaitEnd(long deadlineNanos) throws InterruptedException {
    link.awaitEnd(deadlineNanos);
  }
}
