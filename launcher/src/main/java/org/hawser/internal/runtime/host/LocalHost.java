package org.hawser.internal.runtime.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.pmi.Pals;
import org.hawser.internal.runtime.pmi.Pmi1Server;
import org.hawser.internal.runtime.pmi.PmiEvent;
import org.hawser.internal.runtime.pmi.PmiJobLayout;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.pmi.PmiService;
import org.hawser.internal.runtime.pmi.PmixJob;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.stdio.Copier;
import org.hawser.internal.runtime.stdio.Pipes;
import org.hawser.internal.transport.shm.CopyStyle;
import org.hawser.internal.transport.shm.HostSettings;
import org.hawser.internal.transport.tcp.Listener;
import org.hawser.internal.wire.ControlMessage;
import org.jspecify.annotations.Nullable;

/** One job's processes on this machine. One thread drives it. Closing it leaves nothing behind. */
public final class LocalHost implements JobHost, Closeable {
  /** For a process's helpers, such as {@code tee}, to write what they still hold. */
  public static final Duration DESCENDANT_GRACE = Duration.ofMillis(500);

  /** SIGKILL cannot end a process that waits for a dead disk. */
  private static final Duration KILL_PATIENCE = Duration.ofSeconds(10);

  private record Exit(int process, Process child, long nanos) {}

  private record PendingPmi(int process, PmiEvent event) {}

  private final JobSettings settings;
  private final ProcessStarter starter;

  /** How many were first placed here. */
  private final int processCount;

  private final HostSignals signals;
  private final Executor workers;
  private final Map<Integer, Future<Process>> startedAhead = new HashMap<>();
  private final JobFiles files;
  private final Janitor janitor;
  private final Orphans orphans;
  private final @Nullable Process[] children;
  private final Queue<Exit> exits = new ConcurrentLinkedQueue<>();
  private final List<Exit> untoldExits = new ArrayList<>();

  /** A rank waits for the answer to each, so there are about as many as ranks at most. */
  private final Queue<PendingPmi> pmiEvents = new ConcurrentLinkedQueue<>();

  private final long startMillis = System.currentTimeMillis();
  private final AtomicInteger unfinalized = new AtomicInteger();
  private final ControlServer control;
  private final Journals journals;
  private final ImageSockets images;

  /** What has happened outside {@link #poll}, which tells of it. */
  private final Queue<Consumer<Listener>> news = new ArrayDeque<>();

  private @Nullable ViewMemory memory;

  private PmiService pmi = PmiService.NONE;

  /**
   * Prepares for a job.
   *
   * @param variables for every process; they include secrets
   * @param host this machine's number in the job, or -1 if it gets no process
   * @param programs of each process on this machine
   */
  public LocalHost(
      HostServices services,
      JobShape shape,
      Map<String, String> variables,
      JobSettings settings,
      int host,
      Map<Integer, Program> programs)
      throws IOException {
    starter =
        new ProcessStarter(services.installation(), shape, variables, settings, host, programs);
    processCount = programs.size();
    this.settings = settings;
    workers = services.workers();
    children = new Process[shape.processLimit()];
    String name = services.newName();
    files = new JobFiles(services, name);
    journals =
        new Journals(
            services,
            files,
            shape,
            programs.values(),
            variables.get(ControlMessage.SECRET_VARIABLE),
            settings.checkpoints());
    images = new ImageSockets(files.directory());
    janitor = services.janitor();
    orphans = new Orphans(name);
    signals = new HostSignals(services.witness(), janitor, orphans);
    try {
      files.createDirectory();
      if (settings.servesHawser()) {
        boolean isWorthTuning = settings.pmi().protocol() == PmiProtocol.HAWSER && processCount > 1;
        CopyStyle copying = services.copyStyles().find(isWorthTuning);
        memory =
            new ViewMemory(
                files,
                programs.values().stream().anyMatch(each -> !each.isJvm()),
                new HostSettings(Runtime.getRuntime().availableProcessors(), copying));
      }
      control = new ControlServer(files.socket(), shape);
    } catch (IOException e) {
      files.close();
      throw new IOException("cannot create the job's files in " + files.directory() + ": " + e, e);
    }
    try {
      pmi = host < 0 ? PmiService.NONE : openPmi(services, host);
    } catch (IOException e) {
      // A script that is merely offered PMI-1 may well do without a loopback interface.
      if (settings.pmi().isCertain() || settings.pmi().protocol() != PmiProtocol.PMI1) {
        close();
        throw e;
      }
    }
  }

  private PmiService openPmi(HostServices services, int host) throws IOException {
    PmiJobLayout layout = settings.pmi();
    if (layout.protocol() == PmiProtocol.PMI1) {
      IntSupplier random = () -> (int) services.randomLong();
      return new Pmi1Server(layout, host, control.selector(), random, this::post);
    } else if (layout.protocol() == PmiProtocol.PMIX) {
      Path memory = files.createMemoryDirectory();
      return PmixJob.register(services.pmix(), layout, host, files.directory(), memory, this::post);
    }
    return layout.protocol() == PmiProtocol.CRAY
        ? new Pals(layout, host, files.directory())
        : PmiService.NONE;
  }

  private void post(int rank, PmiEvent event) {
    unfinalized.addAndGet(
        event instanceof PmiEvent.Joined ? 1 : event instanceof PmiEvent.Left ? -1 : 0);
    pmiEvents.add(new PendingPmi(rank, event));
    wake();
  }

  /** A directory that only this user can read, and that goes with the job. */
  public Path privateDirectory() {
    return files.directory();
  }

  /**
   * Does the slow part of {@link #start} on another thread. That call must follow, before the next
   * {@link #poll}.
   */
  public void startAhead(int process, Redirect input) {
    FutureTask<Process> task = new FutureTask<>(() -> startFirst(process, input));
    startedAhead.put(process, task);
    workers.execute(task);
  }

  private Process startFirst(int process, Redirect input) throws IOException {
    return starter.startFirst(process, input, surroundings());
  }

  private ProcessStarter.Surroundings surroundings() {
    return new ProcessStarter.Surroundings(files, journals, orphans, pmi);
  }

  private static Process await(Future<Process> start) throws IOException {
    try {
      return start.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** Starts a process, whose output the caller must read. */
  public Process start(int process, Redirect input) throws IOException {
    Future<Process> ahead = startedAhead.remove(process);
    return adopt(process, ahead == null ? startFirst(process, input) : await(ahead));
  }

  /** The same for one that has ended. */
  public Process restart(int process, Redirect input) throws IOException {
    control.forget(process);
    orphans.renewMarkOf(process);
    return start(process, input);
  }

  /**
   * Starts a copy in the place of a process that has ended. If that fails, the next {@link #poll}
   * tells of it as of a copy that has been lost.
   *
   * @param image the name of the socket in the job's directory that has it
   * @param content what that socket is to give, if the original is on another host
   */
  public Pipes restore(int process, Redirect input, String image, @Nullable InputStream content) {
    control.forget(process);
    orphans.renewMarkOf(process);
    try {
      if (content != null) {
        var _ = Copier.start(content, images.offer(process, image));
      }
      Path socket = files.directory().resolve(image);
      return Pipes.of(adopt(process, starter.start(process, input, socket, surroundings())));
    } catch (IOException e) {
      images.onEnd(process);
      news.add(listener -> {
        listener.onJournal(
            process, new JournalUpdate.GiveUp("could not be restored: " + e.getMessage()));
        listener.onExit(process, 1);
      });
      wake();
      return Pipes.none();
    }
  }

  /** The image that a process here offers under that name. */
  public InputStream readImage(String name) {
    return images.read(name);
  }

  private Process adopt(int process, Process child) {
    news.add(listener -> listener.onStarted(process, child.pid()));
    janitor.started(child.pid());
    orphans.onStart();
    children[process] = child;
    var _ =
        child
            .onExit()
            .thenRun(() -> {
              exits.add(new Exit(process, child, System.nanoTime()));
              wake();
            });
    return child;
  }

  /** Waits up to {@code millis} for something to happen, and tells {@code listener} of it. */
  public void poll(long millis, Listener listener) throws IOException {
    boolean hasNews = !news.isEmpty();
    while (!news.isEmpty()) {
      news.remove().accept(listener);
    }
    control.poll(hasNews ? 0 : Math.min(millis, journals.millisToNextPoll()), listener);
    if (memory != null && control.withMemory() >= processCount) {
      memory.dropFirstName();
    }
    journals.poll(listener);
    passPmiEvents(listener);
    for (Exit exit = exits.poll(); exit != null; exit = exits.poll()) {
      forget(exit.process(), exit.child());
      untoldExits.add(exit);
    }
    for (Exit exit : List.copyOf(untoldExits)) {
      if (isSurvived(exit)) {
        continue;
      }
      untoldExits.remove(exit);
      control.drain(exit.process(), listener);
      pmi.drain(exit.process());
      images.onEnd(exit.process());
      journals.drain(exit.process(), listener);
      passPmiEvents(listener);
      listener.onExit(exit.process(), exit.child().exitValue());
    }
  }

  /** A signal to all may kill a wrapper script while the program in it saves its work. */
  private boolean isSurvived(Exit exit) {
    String signal = SignalWitness.signalOf(exit.child().exitValue());
    if (signal == null) {
      return false;
    }
    boolean isConnected = control.isConnected(exit.process());
    if (signals.hasReachedAll(signal)) {
      return isConnected
          || (signal.equals("TERM") && orphans.byProcess().containsKey(exit.process()));
    }
    // The witness may be about to tell.
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - exit.nanos())
            < SignalWitness.DELAY_MILLIS
        && (isConnected || orphans.byProcess().containsKey(exit.process()));
  }

  private void passPmiEvents(Listener listener) {
    for (PendingPmi item = pmiEvents.poll(); item != null; item = pmiEvents.poll()) {
      listener.onPmi(item.process(), item.event());
    }
  }

  private void forget(int process, Process child) {
    if (children[process] != null) {
      children[process] = null;
      janitor.reaped(child.pid());
    }
  }

  /** Ends the current or the next {@link #poll}. Any thread may call it. */
  public void wake() {
    control.wake();
  }

  @Override
  public boolean isAnswering(int process) {
    return true;
  }

  @Override
  public String sharedMemory(int process) {
    return memory == null ? "" : memory.paths();
  }

  @Override
  public void send(int process, ControlMessage message) {
    if (message instanceof ControlMessage.Rejoin next && memory != null) {
      try {
        memory.enter(next.view().number());
        control.send(
            process,
            new ControlMessage.Rejoin(
                next.view(), next.wiring(), memory.paths(), next.undoEpoch()));
      } catch (IOException e) {
        news.add(listener ->
            listener.onProtocolError(process, "got no new shared memory: " + e.getMessage()));
      }
    } else {
      control.send(process, message);
    }
  }

  @Override
  public void pass(int process, JournalUpdate update) {
    journals.accept(process, update);
  }

  /**
   * Unless it is called again, the replicas die at that {@link System#nanoTime}, even if stopped.
   */
  public void lease(long endNanos) {
    journals.lease(endNanos);
  }

  @Override
  public void kill(int process) {
    killTree(process);
    String mark = orphans.markOf(process);
    workers.execute(() -> orphans.kill(mark));
  }

  private void killTree(int process) {
    Process child = children[process];
    if (child != null && child.isAlive()) {
      Orphans.killTree(child.toHandle());
    }
  }

  @Override
  public void signal(int process, String signal) {
    Process child = children[process];
    if (child != null && child.isAlive()) {
      janitor.signal(child.pid(), signal);
    }
  }

  /** Passes on a signal that is meant for the whole job. */
  public void signalAll(String signal) {
    Map<Integer, Process> running = new HashMap<>();
    for (int process = 0; process < children.length; process++) {
      Process child = children[process];
      if (child != null && child.isAlive()) {
        running.put(process, child);
      }
    }
    signals.passOn(signal, running);
  }

  /** Continues a sentence that starts with the process's name, for {@code --report-bindings}. */
  public String binding(int process) {
    return starter.binding(process);
  }

  @Override
  public void release(int process, PmiEvent.Fence fence) {
    pmi.release(fence);
  }

  @Override
  public boolean isStopped(int process) {
    Process child = children[process];
    if (child == null) {
      return false;
    }
    try {
      String status = Files.readString(Path.of("/proc/" + child.pid() + "/stat"), ISO_8859_1);
      return status.startsWith(") T", status.lastIndexOf(')'));
    } catch (IOException e) {
      return false; // It has just ended, or this system has no /proc.
    }
  }

  /** Kills and reaps every process. */
  public void stopAll() throws InterruptedException {
    for (int process = 0; process < children.length; process++) {
      killTree(process);
    }
    long deadlineNanos = System.nanoTime() + KILL_PATIENCE.toNanos();
    for (int process = 0; process < children.length; process++) {
      Process child = children[process];
      if (child != null && child.waitFor(Duration.ofNanos(deadlineNanos - System.nanoTime()))) {
        forget(process, child);
      }
    }
  }

  /** Kills every process without first looking for its descendants, which takes time. */
  public void killAtOnce() {
    for (Process child : children) {
      if (child != null) {
        child.toHandle().destroyForcibly();
      }
    }
    killDescendants();
  }

  /** Kills what the job's processes have left running. */
  public void killDescendants() {
    orphans.killAll();
  }

  /** Kills whatever is left of the job's processes and their descendants. */
  @Override
  public void close() throws IOException {
    try (files;
        journals;
        images;
        control) {
      for (int process = 0; process < children.length; process++) {
        killTree(process);
      }
      orphans.killAll();
      pmi.close();
      if (unfinalized.get() > 0) {
        StraySegments.remove(files.directory(), startMillis);
      }
    }
  }
}
