package org.hawser.internal.runtime.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.spec.StreamSpec;
import org.hawser.internal.runtime.stdio.GroupStreams.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The standard streams of one job. One thread calls it, and is never blocked by a slow reader or a
 * stopped process: other threads do the copying.
 */
public final class JobStreams implements Closeable {
  /** Why a job cannot go on. Any thread may call these. */
  public interface Listener {
    /** Nobody reads the job's output any more, as after {@code | head}. */
    void onReaderGone();

    void onStreamFailure(String reason);
  }

  interface Task {
    void run() throws IOException, InterruptedException;
  }

  private record RunningPump(OutputPump pump, CountDownLatch done, boolean isSureToEnd) {}

  private static final Duration OPEN_LINE_PATIENCE = Duration.ofSeconds(1);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  /** A pipe that stays open and empty this long after the job belongs to an escaped descendant. */
  public static final Duration STRAY_PIPE_PATIENCE = Duration.ofSeconds(2);

  private final JobShape shape;
  private final Listener listener;
  private final List<RankOutput> outputs = Collections.synchronizedList(new ArrayList<>());
  private final List<RankOutput> errors = Collections.synchronizedList(new ArrayList<>());
  private final List<RankSinks> sinksByRank = new ArrayList<>();
  private final Set<LineSink> sinks = new HashSet<>();
  private final List<FileChannel> files = new ArrayList<>();
  private final Map<Integer, CompletableFuture<OutputEnd>> ends = new HashMap<>();
  private final List<RunningPump> pumps = new ArrayList<>();
  private final Map<Integer, List<OutputPump>> pumpsByProcess = new HashMap<>();
  private final Map<Integer, Integer> inputShareByProcess = new HashMap<>();
  private final List<ImagePlace> heldPlaces = new ArrayList<>();
  private final @Nullable ResumableStreams resumable;
  private final String mark;
  private final Path spoolDirectory;
  private final GroupStreams group;

  private final @Nullable InputStream pipedInput;
  private final @Nullable InputFanOut input;
  private final boolean inheritsInput;
  private final LineSink.@Nullable Writer noticeWriter;
  private final Executor workers;

  /** It has a line for each loss and each failed checkpoint, and the ending. */
  private final ExecutorService notices =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("hawser-notices").daemon().factory());

  private final CountDownLatch closed = new CountDownLatch(1);

  /**
   * Rank 0 is the group's {@code firstRank}. Only if it {@code isLocal} can it share the launcher's
   * own standard input.
   */
  public JobStreams(
      JobShape shape,
      GroupStreams group,
      int firstRank,
      boolean isLocal,
      Path spoolDirectory,
      Executor workers,
      @Nullable ResumableStreams resumable,
      long random,
      Listener listener)
      throws IOException {
    this.resumable = resumable;
    this.spoolDirectory = spoolDirectory;
    this.mark = "\1hawser's cut " + Long.toHexString(random);
    this.workers = workers;
    this.shape = shape;
    this.group = group;

    this.listener = listener;
    StreamSpec options = group.options();
    LineSink output = null;
    LineSink error = null;
    if (options.inherited()) {
      output = new LineSink(Console.output(), OPEN_LINE_PATIENCE, this::onOutputFailure);
      // A job is worth more than its diagnostics, so it goes on without standard error.
      error =
          Console.isMerged() ? output : new LineSink(Console.error(), OPEN_LINE_PATIENCE, _ -> {});
    }
    RankSinks parent = group.parent;
    noticeWriter =
        parent != null
            ? parent.of(Stream.ERROR).writer(parent.tag)
            : error == null ? null : error.writer("");
    try {
      for (int rank = 0; rank < shape.ranks(); rank++) {
        sinksByRank.add(parent != null ? parent : openSinks(firstRank + rank, output, error));
        outputs.add(connect(rank, Stream.OUTPUT));
        errors.add(connect(rank, Stream.ERROR));
      }
    } catch (IOException e) {
      closeFiles();
      throw e;
    }
    pipedInput = options.pipedInput() ? group.reader(firstRank, Stream.INPUT) : null;
    inheritsInput = options.inherited() && pipedInput == null && firstRank == 0;
    boolean isTerminal = inheritsInput && Console.inputIsTerminal();
    InputStream source =
        inheritsInput
            ? Console.input()
            : requireNonNullElse(pipedInput, InputStream.nullInputStream());
    source = resumable == null ? source : resumable.input(source);
    input =
        shape.mayHaveTwins(0) || !isLocal || isTerminal || pipedInput != null
            ? new InputFanOut(
                source,
                resumable == null ? 0 : resumable.inputStart(),
                shape.replicas(0),
                spoolDirectory,
                listener::onStreamFailure)
            : null;
    var _ = spawn(this::keepTime);
  }

  public RankSinks sinksOf(int rank) {
    return sinksByRank.get(rank);
  }

  /** {@code name} is the rank's number in its group. */
  private RankSinks openSinks(int name, @Nullable LineSink output, @Nullable LineSink error)
      throws IOException {
    return new RankSinks(
        openSink(name, Stream.OUTPUT, output),
        openSink(name, Stream.ERROR, error),
        group.options().tagged() ? "[" + name + "] " : "");
  }

  private LineSink openSink(int name, Stream stream, @Nullable LineSink console)
      throws IOException {
    Path directory = group.options().directory();
    if (directory != null) {
      Path file = directory.resolve("rank." + name + (stream == Stream.OUTPUT ? ".out" : ".err"));
      boolean isNew =
          group.isFirstUse(name, stream) && (resumable == null || !resumable.isResumed());
      return open(file, isNew ? TRUNCATE_EXISTING : APPEND);
    }
    return console != null
        ? console
        : new LineSink(
            group.capture(name, stream),
            Duration.ZERO,
            e -> listener.onStreamFailure(String.valueOf(e.getMessage())));
  }

  private RankOutput connect(int rank, Stream stream) {
    LineSink sink = sinksOf(rank).of(stream);
    sinks.add(sink);
    return new RankOutput(
        shape.replicas(rank),
        sink.writer(sinksOf(rank).tag),
        spoolDirectory,
        resumable == null ? null : resumable.rewound(rank, stream));
  }

  private LineSink open(Path file, OpenOption mode) throws IOException {
    try {
      var _ = file.toAbsolutePath().resolveSibling("").toFile().mkdirs();
      files.add(FileChannel.open(file, CREATE, WRITE, mode));
    } catch (IOException e) {
      throw new IOException("cannot write to " + file + ": " + e, e);
    }
    return new LineSink(
        files.getLast(),
        Duration.ZERO,
        e -> listener.onStreamFailure("cannot write to " + file + ": " + e.getMessage()));
  }

  private void onOutputFailure(IOException e) {
    if (Console.outputIsPipe()) {
      listener.onReaderGone();
    } else {
      listener.onStreamFailure("cannot write to standard output: " + e.getMessage());
    }
  }

  private void keepTime() throws IOException, InterruptedException {
    while (!closed.await(POLL_INTERVAL.toNanos(), TimeUnit.NANOSECONDS)) {
      for (int rank = 0; rank < shape.ranks(); rank++) {
        outputs.get(rank).onTime(System.nanoTime());
        errors.get(rank).onTime(System.nanoTime());
      }
    }
  }

  /** The standard input to start {@code process} with. */
  public Redirect inputOf(int process) {
    if (shape.rankOf(process) != 0 || (input == null && !inheritsInput)) {
      return Redirect.from(new File("/dev/null"));
    }
    return input == null ? Redirect.INHERIT : Redirect.PIPE;
  }

  /** Takes over the pipes of a process that has started. */
  public void attach(int process, Pipes pipes) {
    int rank = shape.rankOf(process);
    int replica = shape.replicaOf(process);
    attach(
        process,
        pipes,
        outputs.get(rank).sourceOf(replica),
        errors.get(rank).sourceOf(replica),
        replica);
  }

  /** The same for a rank's only process, in the place of one that has ended. */
  public void attachAnew(int process, Pipes pipes) {
    int rank = shape.rankOf(process);
    end(process, OutputEnd.COMPLETE);
    ends.remove(process);
    pumps.removeIf(running -> running.done().getCount() == 0);
    outputs.set(rank, connect(rank, Stream.OUTPUT));
    errors.set(rank, connect(rank, Stream.ERROR));
    attach(process, pipes);
  }

  /** The same for a copy, whose original had read that much input at a place that is reached. */
  public void attachCopy(int process, Pipes pipes, ImagePlace place, long inputBytes) {
    pumps.removeIf(running -> running.done().getCount() == 0);
    ends.remove(process);
    if (input != null && place.inputShare >= 0) {
      guarded(() -> input.skipTo(place.inputShare, inputBytes)).run();
    }
    attach(
        process,
        pipes,
        place.marks.getFirst().branch(),
        place.marks.getLast().branch(),
        place.inputShare);
  }

  private void attach(
      int process, Pipes pipes, RankOutput.Source output, RankOutput.Source error, int inputShare) {
    int rank = shape.rankOf(process);
    CompletableFuture<OutputEnd> end =
        ends.computeIfAbsent(process, _ -> new CompletableFuture<>());
    byte[] text = mark.getBytes(UTF_8);
    List<OutputPump> both =
        List.of(
            new OutputPump(pipes.output(), outputs.get(rank), output, text, end),
            new OutputPump(pipes.error(), errors.get(rank), error, text, end));
    pumpsByProcess.put(process, both);
    both.forEach(pump -> pumps.add(new RunningPump(pump, spawn(pump::run), pipes.areSureToEnd())));
    if (rank == 0 && input != null) {
      Integer earlier = inputShareByProcess.put(process, inputShare);
      if (earlier != null) {
        guarded(() -> input.forget(earlier)).run();
      }
      var _ = spawn(() -> input.feed(inputShare, pipes.input()));
    }
  }

  /** What a process writes to its outputs as its image is taken. */
  public String mark() {
    return mark;
  }

  /** Before a process is told to take an image for a copy. {@code wake} hears of each mark. */
  public ImagePlace expectCopyOf(int process, Runnable wake) {
    ImagePlace place = expect(process, OutputMark.Use.FORK, wake);
    Integer share = inputShareByProcess.get(process);
    if (input != null && share != null) {
      guarded(() -> place.inputShare = input.fork(share)).run();
    }
    return place;
  }

  /** The same for a checkpoint. If that {@code isLast}, what follows is held back meanwhile. */
  public ImagePlace expectCheckpointOf(int process, boolean isLast, Runnable wake) {
    ImagePlace place = expect(process, isLast ? OutputMark.Use.HOLD : OutputMark.Use.NOTE, wake);
    if (isLast) {
      heldPlaces.add(place);
    }
    return place;
  }

  private ImagePlace expect(int process, OutputMark.Use use, Runnable wake) {
    return new ImagePlace(
        requireNonNull(pumpsByProcess.get(process)), use, input, this::spawn, wake);
  }

  /** Says how the output of an attached process ends. Only a loss overrules an earlier call. */
  public void end(int process, OutputEnd how) {
    ends.computeIfAbsent(process, _ -> new CompletableFuture<>()).complete(how);
    if (how == OutputEnd.SUPERSEDED) {
      // Its twins must not wait for its pipes, which an escaped descendant may hold open.
      for (OutputPump pump : pumpsByProcess.getOrDefault(process, List.of())) {
        var _ = spawn(() -> pump.output.end(pump.source, how));
      }
    }
  }

  /** Whether a slow reader has kept output from moving since the last call. */
  public boolean isBackedUp() {
    return sinks.stream().anyMatch(LineSink::isBackedUp);
  }

  /** The job is over: whatever any replica has printed beyond its twins comes out. */
  public void endAll() {
    heldPlaces.forEach(place -> place.marks.forEach(each -> each.decide(true)));
    for (int process : shape.processes()) {
      if (!pumpsByProcess.containsKey(process)) {
        attach(process, Pipes.none()); // It was never started.
      }
      end(process, OutputEnd.PARTIAL);
    }
  }

  /** After {@link #endAll}, waits up to {@code patience} and says whether all output is out. */
  public boolean awaitOutput(Duration patience) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + patience.toNanos();
    while (!pumps.isEmpty()) {
      if (!pumps.getLast().done().await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        return false;
      }
      pumps.removeLast();
    }
    return true;
  }

  /** Stops waiting for pipes that had nothing to give since {@code jobEndNanos}, if that is old. */
  public void abandonStrayPipes(long jobEndNanos) {
    long longAgoNanos = System.nanoTime() - STRAY_PIPE_PATIENCE.toNanos();
    if (jobEndNanos - longAgoNanos < 0) {
      pumps.replaceAll(running ->
          !running.isSureToEnd() && running.pump().isIdleSince(longAgoNanos)
              ? new RunningPump(running.pump(), spawn(running.pump()::finish), true)
              : running);
    }
  }

  /** Writes the launcher's own words to standard error, between the ranks' lines. */
  public void notice(String text) {
    group.record(text);
    LineSink.Writer writer = noticeWriter;
    if (writer != null) {
      byte[] bytes = GroupStreams.lineOf(text);
      notices.execute(guarded(() -> writer.write(bytes, 0, bytes.length)));
    }
  }

  /** A notice of how far something long has come, only for somebody who is watching. */
  public void progress(String text) {
    if (noticeWriter != null && Console.errorIsTerminal()) {
      notice(text);
    }
  }

  /** Waits up to {@code patience} and says whether all notices are out. No more may follow. */
  public boolean awaitNotices(Duration patience) throws InterruptedException {
    notices.shutdown();
    return notices.awaitTermination(patience.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** The latch opens when the task has ended. */
  private CountDownLatch spawn(Task task) {
    CountDownLatch done = new CountDownLatch(1);
    workers.execute(() -> {
      try {
        guarded(task).run();
      } finally {
        done.countDown();
      }
    });
    return done;
  }

  private Runnable guarded(Task task) {
    return () -> {
      try {
        task.run();
      } catch (IOException e) {
        listener.onStreamFailure(String.valueOf(e.getMessage()));
      } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
        listener.onStreamFailure("cannot copy the job's input or output: " + e);
      }
    };
  }

  @Override
  public void close() throws IOException {
    closed.countDown();
    notices.shutdown();
    if (input != null) {
      input.close();
    }
    if (pipedInput != null && resumable == null) {
      pipedInput.close();
    }
    closeFiles();
  }

  private void closeFiles() throws IOException {
    for (FileChannel file : files) {
      file.close();
    }
  }
}
