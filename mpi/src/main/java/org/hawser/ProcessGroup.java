package org.hawser;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.hawser.internal.cli.RunArguments;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.group.GroupState;
import org.hawser.internal.runtime.group.JobRuntime;
import org.hawser.internal.runtime.group.RunningGroup;
import org.hawser.internal.runtime.job.Escalation;
import org.hawser.internal.runtime.job.Job;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.spec.JobSpecBuilder;
import org.hawser.internal.runtime.spec.StreamSpec;
import org.hawser.internal.runtime.stdio.GroupStreams.Stream;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Processes that were started together in a {@link HawserRuntime}: an {@linkplain
 * HawserRuntime#mpiGroup MPI job}, or {@linkplain HawserRuntime#plainGroup plain processes}. Either
 * way they are numbered from 0 by <em>rank</em>.
 *
 * <p>Whatever goes wrong with a group, from a missing program to a lost host, ends that group
 * alone. It shows in the {@linkplain #exitCode() exit code}, and the {@linkplain #report report}
 * says why. A group has ended when its processes and their descendants are gone, their output is
 * complete, and their slots are free.
 *
 * <p>By default a group keeps all that its processes write until it is closed, in memory and then
 * in temporary files. So a process never waits for a reader, and output may be read at any time.
 *
 * <p>A method that takes a rank throws {@link IndexOutOfBoundsException} for one that the group
 * does not have, except that a group that could not be started takes any. This class is
 * thread-safe.
 */
public final class ProcessGroup implements AutoCloseable {
  /** How far a group has come. It only moves on, and the last four are final. */
  public enum State {
    /** It waits for slots. */
    WAITING,
    /** It has slots, and its processes are starting, running or ending. */
    RUNNING,
    /** Every rank finished. */
    SUCCEEDED,
    /** A rank failed or aborted, a host was lost, or the group could not be started. */
    FAILED,
    /** It was stopped or closed, or its runtime was. */
    STOPPED,
    /** Its wall time ran out. */
    TIMED_OUT;

    /** Returns whether this is a final state. */
    public boolean hasEnded() {
      return this != WAITING && this != RUNNING;
    }
  }

  /** The POSIX signals that can be sent, without their {@code SIG}. */
  public enum Signal {
    HUP,
    INT,
    QUIT,
    KILL,
    USR1,
    USR2,
    TERM,
    CONT,
    STOP
  }

  /** The ways in which the ranks of a native MPI library find each other. */
  public enum Pmi {
    /** PMI-1, for MPICH and the libraries that derive from it. */
    PMI1,
    /** PMIx, for Open MPI. Each host needs the system's {@code libpmix}. */
    PMIX,
    /** The file and the variables that Cray's PMI expects of PALS. */
    CRAY
  }

  private final RunningGroup group;
  private final boolean isPlain;

  private ProcessGroup(RunningGroup group, boolean isPlain) {
    this.group = group;
    this.isPlain = isPlain;
  }

  /** Returns an id that no other group has, in this runtime or another. */
  public String id() {
    return group.id();
  }

  /** Returns the state just now. */
  public State state() {
    return State.valueOf(group.state().name());
  }

  /** Returns the number of ranks, ended ones included; 0 if the group could not be started. */
  public int size() {
    return group.size();
  }

  /** Returns the host of a rank, or of its first replica, once it has one. */
  public Optional<String> host(int rank) {
    return Optional.ofNullable(group.host(checkRank(rank)));
  }

  /** Returns for how long the group has run, without its wait for slots. */
  public Duration elapsed() {
    return group.elapsed();
  }

  /**
   * Waits for the group to end, and returns its {@linkplain #exitCode() exit code}.
   *
   * @throws InterruptedException if this thread is interrupted; the group goes on
   */
  public int join() throws InterruptedException {
    return group.join().exitCode();
  }

  /**
   * Waits at most {@code timeout} for the group to end, and returns whether it has. If not, it goes
   * on.
   *
   * @throws InterruptedException if this thread is interrupted
   */
  public boolean join(Duration timeout) throws InterruptedException {
    return group.await(TimeUnit.NANOSECONDS.convert(timeout));
  }

  /**
   * Returns a new future that completes with this group when that has ended, in whichever state. An
   * action that depends on it may block, and may start or close groups. Cancelling the future has
   * no effect on the group.
   */
  public CompletableFuture<ProcessGroup> onExit() {
    return group.whenEnded().thenApply(_ -> this);
  }

  /**
   * Returns the code that {@code hawser run} would exit with. Of several troubles, the first
   * counts.
   *
   * <table>
   *   <caption>Exit codes</caption>
   *   <tr><td>0<td>every rank finished
   *   <tr><td>a rank's own<td>it exited or aborted with that, or 128 + the signal that killed it
   *   <tr><td>1<td>an uncaught exception, a fatal MPI error, or a host out of reach
   *   <tr><td>2<td>nothing was started: a program is missing, the group is too large, or its
   *       settings contradict each other
   *   <tr><td>124<td>the wall time ran out
   *   <tr><td>130<td>the group was stopped
   * </table>
   *
   * @throws IllegalStateException if the group has not ended
   */
  public int exitCode() {
    return group.outcome().exitCode();
  }

  /**
   * Returns each rank's exit code, which is 128 + the signal for one that was killed, and the
   * lowest of its replicas' if it has several. It is empty for a rank that never ran, or has not
   * ended for good; those of an MPI group are all known at its end.
   */
  public List<OptionalInt> exitCodes() {
    return IntStream.range(0, size())
        .map(group::exitCode)
        .mapToObj(code -> code == Outcome.NO_CODE ? OptionalInt.empty() : OptionalInt.of(code))
        .toList();
  }

  /**
   * Returns what Hawser has had to say of the group so far, in lines for people to read: why it
   * failed, and which processes it lost. It is empty after a clean run.
   */
  public String report() {
    return group.streams.report();
  }

  /**
   * Returns a new stream of all that a rank writes to its standard output, from the first byte. A
   * read waits for more until the rank has ended for good, and fails once the group is closed.
   * Replicas give one stream between them, and a restarted process continues its predecessor's.
   *
   * @throws IllegalStateException if the output goes to files, or is inherited
   */
  public InputStream output(int rank) {
    return reader(rank, Stream.OUTPUT);
  }

  /** Does for standard error what {@link #output} does. */
  public InputStream error(int rank) {
    return reader(rank, Stream.ERROR);
  }

  /**
   * Waits for the end of a rank's {@link #output}, and returns it decoded as UTF-8.
   *
   * @throws IOException if the group is closed, or this thread is interrupted
   */
  public String outputText(int rank) throws IOException {
    return new String(output(rank).readAllBytes(), UTF_8);
  }

  /** Does for standard error what {@link #outputText} does. */
  public String errorText(int rank) throws IOException {
    return new String(error(rank).readAllBytes(), UTF_8);
  }

  private InputStream reader(int rank, Stream stream) {
    StreamSpec options = group.streams.options();
    if (options.inherited() || options.directory() != null) {
      String place = options.directory() == null ? "this JVM's own" : "" + options.directory();
      throw new IllegalStateException("the group's output goes to " + place);
    }
    return group.streams.reader(checkRank(rank), stream);
  }

  /**
   * Returns a stream to a rank's standard input, which ends when the stream is closed. A write
   * never waits for the process, and fails once the rank has ended. Each replica gets all of the
   * input, and so does a restarted process.
   *
   * @throws IllegalStateException without {@link Builder#pipeInput}
   * @throws IllegalArgumentException for a rank of an MPI group other than 0
   */
  public OutputStream input(int rank) {
    if (!group.streams.options().pipedInput()) {
      throw new IllegalStateException("the group was started without pipeInput()");
    } else if (checkRank(rank) != 0 && !isPlain) {
      throw new IllegalArgumentException("only rank 0 of an MPI group has an input");
    }
    return group.streams.input(rank);
  }

  /**
   * Sends a signal to every process, but not to their children. A process that it kills has failed.
   *
   * @return false if there was no process to send it to, as while the group waits
   */
  public boolean signal(Signal signal) {
    return group.signal(Job.EVERY_RANK, signal.name());
  }

  /** Does the same as {@link #signal(Signal)} for one rank and its replicas. */
  public boolean signal(int rank, Signal signal) {
    return group.signal(checkRank(rank), signal.name());
  }

  /**
   * Ends the group with SIGTERM, and a second later with SIGKILL. A group that waits leaves the
   * queue, and one that has ended stays as it is. This method returns at once.
   */
  public void stop() {
    group.stop(Escalation.PROMPT);
  }

  /**
   * Does the same as {@link #stop()} with SIGINT, then SIGTERM, then SIGKILL. A later call of
   * either method takes the place of this one, and so does the end of the wall time.
   *
   * @param patience how long the processes have to end after each of the first two
   * @throws IllegalArgumentException if it is negative
   */
  public void stop(Duration patience) {
    if (patience.isNegative()) {
      throw new IllegalArgumentException("a negative patience: " + patience);
    }
    group.stop(Escalation.patient(patience));
  }

  /**
   * Adds processes to a plain group. They get new ranks, wait for slots like a new group, and share
   * this one's policy and wall time.
   *
   * @return the first of the new ranks
   * @throws IOException if the program cannot be found or compiled, or if the group would outgrow
   *     its hosts; the group is then as it was
   * @throws IllegalStateException if the group has ended, or is being stopped
   * @throws UnsupportedOperationException for an MPI group
   */
  public int grow(int count, ProcessTemplate template) throws IOException {
    requirePlain(isPlain, "grow");
    HawserRuntime.checkCount(count, "count");
    try {
      return group.grow(count, template.request());
    } catch (UsageException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /**
   * {@linkplain #stop() Stops} the {@code count} highest ranks of a plain group that have not
   * ended, or all if there are fewer. How they end does not count for the group, which ends as
   * usual with its last process.
   *
   * @return those ranks, in order
   * @throws UnsupportedOperationException for an MPI group
   */
  public List<Integer> shrink(int count) {
    requirePlain(isPlain, "shrink");
    return group.shrink(HawserRuntime.checkCount(count, "count"));
  }

  /** Returns how many lost replicas have been replaced so far. */
  public int replacements() {
    return group.replacements();
  }

  /** Returns how many {@linkplain Builder#checkpoint checkpoints} the group has taken so far. */
  public int checkpoints() {
    return group.checkpoints();
  }

  /** Returns how often a rank has been {@linkplain Builder#restartUpTo restarted}. */
  public int restarts(int rank) {
    return group.restarts(checkRank(rank));
  }

  private static void requirePlain(boolean isPlain, String verb) {
    if (!isPlain) {
      throw new UnsupportedOperationException(
          "an MPI group cannot "
              + verb
              + ": its ranks learn each other's addresses once, in MPI_Init, so they stay the same"
              + " processes to the end. Use a plain group, or replicas");
    }
  }

  private int checkRank(int rank) {
    int size = size();
    return Objects.checkIndex(rank, size == 0 ? Integer.MAX_VALUE : size);
  }

  /**
   * {@linkplain #stop() Stops} the group, waits for its end even if the thread is interrupted, and
   * discards the output that it has kept. Its state, exit codes and report remain.
   */
  @Override
  public void close() {
    stop();
    group.awaitUninterruptibly();
    group.streams.discard();
  }

  /** Returns the id, the state and the report, for people to read. */
  @Override
  public String toString() {
    GroupState state = group.state();
    return "group "
        + id()
        + ", "
        + state.words()
        + (state == GroupState.FAILED ? " with code " + exitCode() : "")
        + (report().isEmpty() ? "" : ": " + report());
  }

  /**
   * Describes a group. It can start any number of them, and later changes do not affect those that
   * it has started. A builder is not thread-safe.
   */
  public static final class Builder {
    /** As for {@code --timeout}, so that it can be counted in nanoseconds. */
    private static final Duration MAX_WALL_TIME = Duration.ofSeconds(1_000_000_000);

    private final JobRuntime runtime;
    private final JobSpecBuilder job;
    private @Nullable RunArguments arguments;

    Builder(JobRuntime runtime, boolean isPlain) {
      this.runtime = runtime;
      job = new JobSpecBuilder(runtime.hosts);
      job.isPlain = isPlain;
    }

    /**
     * Adds {@code count} ranks, after those added so far.
     *
     * @throws IllegalArgumentException unless the count is from 1 to 65,536
     */
    public Builder add(int count, ProcessTemplate template) {
      HawserRuntime.checkCount(count, "count");
      job.programs.add(new JobSpecBuilder.ProgramChoice(template.request(), count, null));
      return this;
    }

    /** Sets where the processes go. The default is {@link PlacementPolicy#block}. */
    public Builder policy(PlacementPolicy policy) {
      policy.applyTo(job);
      return this;
    }

    /**
     * {@linkplain ProcessGroup#stop() Stops} the group when it has run for this long. Its wait for
     * slots does not count.
     *
     * @throws IllegalArgumentException if it is less than a millisecond
     */
    public Builder wallTime(Duration limit) {
      if (limit.compareTo(Duration.ofMillis(1)) < 0) {
        throw new IllegalArgumentException("a wall time of less than a millisecond: " + limit);
      }
      job.timeout = limit.compareTo(MAX_WALL_TIME) < 0 ? limit : MAX_WALL_TIME;
      return this;
    }

    /**
     * Runs each rank as {@code count} processes, so that the job goes on while each has one left.
     * Every replica takes a slot.
     *
     * @throws UnsupportedOperationException for a plain group
     */
    public Builder replicas(int count) {
      HawserRuntime.checkCount(count, "count");
      requireMpi("replicas");
      job.replicas = count;
      return this;
    }

    /**
     * Sets whether the group fails when a rank's replicas send different data, as it does by
     * default. Their calls are compared in either case.
     *
     * @throws UnsupportedOperationException for a plain group
     */
    public Builder checkTwins(boolean checks) {
      requireMpi("twins");
      job.checksTwins = checks;
      return this;
    }

    /**
     * Sets whether a lost replica is replaced by a copy of its twin, as it is by default.
     *
     * @throws UnsupportedOperationException for a plain group
     */
    public Builder replace(boolean replaces) {
      requireMpi("twins");
      job.replaces = replaces;
      return this;
    }

    /**
     * Keeps checkpoints in {@code directory}, one every {@code interval}. The group goes back to
     * the latest when a rank loses its last replica, and begins with it if the directory holds an
     * unfinished run of the same programs.
     *
     * @throws IllegalArgumentException unless the interval is positive
     * @throws UnsupportedOperationException for a plain group
     */
    public Builder checkpoint(Path directory, Duration interval) {
      requireMpi("checkpoints");
      if (!interval.isPositive()) {
        throw new IllegalArgumentException("checkpoints need a positive interval, not " + interval);
      }
      job.checkpointFolder = directory.toAbsolutePath();
      job.checkpointInterval = interval;
      return this;
    }

    /**
     * Overrides the protocol that a native program's libraries call for. A script or an interpreter
     * shows none and is offered PMI-1, so one that leads to Open MPI needs this.
     *
     * @throws UnsupportedOperationException for a plain group
     */
    public Builder pmi(Pmi protocol) {
      requireMpi("pmi");
      job.pmi = PmiProtocol.valueOf(protocol.name());
      return this;
    }

    private void requireMpi(String feature) {
      if (job.isPlain) {
        throw new UnsupportedOperationException(
            "a plain group is no MPI job, and has no " + feature);
      }
    }

    /**
     * Starts a process again when it fails, up to {@code times} for each rank, after a pause that
     * grows from nothing to a second. It moves only if its host was lost. Only a rank's last end
     * counts for the group.
     *
     * @throws IllegalArgumentException if it is negative
     * @throws UnsupportedOperationException for an MPI group
     */
    public Builder restartUpTo(int times) {
      requirePlain(job.isPlain, "restart a rank");
      if (times < 0) {
        throw new IllegalArgumentException("a negative number of restarts: " + times);
      }
      job.restarts = times;
      return this;
    }

    /**
     * Writes each rank's output to {@code rank.N.out} and {@code rank.N.err} in a directory, which
     * is created if need be. Files of those names are replaced.
     */
    public Builder outputTo(Path directory) {
      job.outputDirectory = directory.toAbsolutePath();
      return this;
    }

    /**
     * Gives rank 0 this JVM's standard input, and writes all ranks' output and the {@linkplain
     * ProcessGroup#report report} to this JVM's own, in whole lines. As with {@link
     * ProcessBuilder#inheritIO}, these are the operating system's streams and not {@link
     * System#out}. {@link #outputTo} and {@link #pipeInput} take precedence.
     */
    public Builder inheritIO() {
      job.inheritsStreams = true;
      return this;
    }

    /** Lets the caller write to {@link ProcessGroup#input}. By default every input is empty. */
    public Builder pipeInput() {
      job.pipesInput = true;
      return this;
    }

    /**
     * Sets words of {@code hawser run}'s command line, for the options that have no method here:
     * {@code arguments("--link", "tcp")}. They may go on to name programs, which then take the
     * place of {@link #add}. They replace the words of an earlier call, and win over the other
     * methods.
     *
     * @throws IllegalArgumentException if an option is unknown, or lacks its value
     */
    public Builder arguments(String... words) {
      return arguments(List.of(words));
    }

    /** Does the same as {@link #arguments(String...)}. */
    public Builder arguments(List<String> words) {
      try {
        arguments = RunArguments.parseJob(words);
      } catch (UsageException e) {
        throw new IllegalArgumentException(e.getMessage(), e);
      }
      return this;
    }

    /**
     * Finds the programs, compiles those that are source files, and puts the group in the queue for
     * slots. It does not wait for them. A group that cannot be started is returned {@link
     * State#FAILED}, with exit code 2 and the cause in its report.
     *
     * @throws IllegalStateException if the runtime is closed
     */
    public ProcessGroup start() {
      JobSpecBuilder whole = job.clone();
      try {
        if (arguments != null) {
          arguments.applyTo(whole);
        }
        return new ProcessGroup(runtime.start(whole.build()), job.isPlain);
      } catch (UsageException e) {
        return new ProcessGroup(runtime.refuse(whole.streams(), e), job.isPlain);
      }
    }
  }
}
