package org.hawser.internal.runtime.group;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.job.Escalation;
import org.hawser.internal.runtime.job.Job;
import org.hawser.internal.runtime.placement.SlotRequest;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.program.ProgramRequest;
import org.hawser.internal.runtime.program.ProgramResolver;
import org.hawser.internal.runtime.stdio.GroupStreams;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.jspecify.annotations.Nullable;

/** The life of one group, as that of its {@link GroupJob}s. Thread-safe. */
public final class RunningGroup {
  public final GroupStreams streams;

  final JobRuntime runtime;
  volatile boolean hasHadSlots;

  private final String id;
  private final List<GroupJob> jobs = new ArrayList<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final CompletableFuture<@Nullable Void> callbacks = new CompletableFuture<>();
  private @Nullable PreparedGroup plan;
  private @Nullable Escalation stop;
  private @Nullable Outcome firstTrouble;
  private @Nullable Outcome outcome;
  private int size;
  private int unended;
  private boolean hasStarted;
  private long startNanos;
  private long endNanos;

  RunningGroup(String id, JobRuntime runtime, GroupStreams streams) {
    this.id = id;
    this.runtime = runtime;
    this.streams = streams;
  }

  public String id() {
    return id;
  }

  /** Joins the queue for slots. If it throws, the caller must {@link #refuse} the group. */
  void start(PreparedGroup given) throws UsageException {
    synchronized (this) {
      plan = given;
      if (stop == null) {
        List<GroupJob> all = new ArrayList<>();
        List<Program> programs = given.programsByRank();
        for (int rank = 0; given.spec().isPlain() && rank < programs.size(); rank++) {
          int program = given.slots().programByRank()[rank];
          all.add(new GroupJob(this, given, rank, List.of(programs.get(rank)), program));
        }
        admit(
            given.spec().isPlain() ? all : List.of(new GroupJob(this, given, 0, programs, 0)),
            given.slots(),
            0);
        return;
      }
    }
    refuse(Outcome.INTERRUPTED);
  }

  private void admit(List<GroupJob> newcomers, SlotRequest request, int besides)
      throws UsageException {
    boolean isPlain = isPlain();
    Consumer<HeldSlots> onGrant =
        held -> {
          for (int i = 0; i < newcomers.size(); i++) {
            newcomers.get(i).startOn(isPlain ? held.of(i) : held);
          }
        };
    Slots.Ticket ticket = runtime.slots.request(request, besides, false, onGrant);
    newcomers.forEach(job -> job.ticket = ticket);
    jobs.addAll(newcomers);
    unended += newcomers.size();
    size += request.shape().ranks();
  }

  /** Ends a group that has started nothing. */
  void refuse(Outcome why) {
    if (!why.report().isEmpty()) {
      streams.notice(why.report());
    }
    synchronized (this) {
      outcome = why;
    }
    announceEnd();
  }

  /** Returns when the group's first job began, from which its wall time counts. */
  synchronized long onStart() {
    startNanos = hasStarted ? startNanos : System.nanoTime();
    hasStarted = true;
    return startNanos;
  }

  /** Finds other slots for a job that is to run again, ahead of those who never had any. */
  void move(GroupJob job, HeldSlots old) {
    Outcome failure = null;
    synchronized (this) {
      try {
        job.ticket = runtime.slots.request(job.nextRequest(), 0, true, job::startOn);
      } catch (UsageException e) {
        failure = Outcome.failure(String.valueOf(e.getMessage()));
      }
    }
    runtime.slots.release(old);
    if (failure != null) {
      streams.notice(failure.report());
      onEnd(job, failure);
    }
    withdraw();
  }

  void onEnd(GroupJob job, Outcome ending) {
    job.close(ending);
    boolean reportsTimeOut;
    boolean isLast;
    synchronized (this) {
      job.hasEnded = true;
      boolean counts =
          !job.isRemoved && ending.kind() != Outcome.Kind.FINISHED && firstTrouble == null;
      firstTrouble = counts ? ending : firstTrouble;
      reportsTimeOut = ending.isTimeOut() && isPlain() && stop == null;
      if (reportsTimeOut) {
        stop = Escalation.PROMPT;
        jobs.stream()
            .filter(other -> other.running == null)
            .forEach(other -> other.stop = Escalation.PROMPT);
      }
    }
    // Before this job counts as ended, or another could end the group without the report.
    if (reportsTimeOut) {
      streams.notice(ending.report());
    }
    synchronized (this) {
      isLast = --unended == 0;
      if (isLast) {
        outcome = requireNonNullElse(firstTrouble, Outcome.SUCCESS);
        endNanos = System.nanoTime();
      }
    }
    if (!isLast) {
      streams.end(job.firstRank);
    }
    if (reportsTimeOut) {
      withdraw();
    }
    if (isLast) {
      announceEnd();
    }
  }

  private void announceEnd() {
    runtime.forget(this);
    ended.countDown();
    streams.endAll(); // Whoever has read to the end may ask for the exit code at once.
    callbacks.complete(null);
  }

  /** Returns at once. */
  public void stop(Escalation way) {
    synchronized (this) {
      stop = way;
      jobs.forEach(job -> stop(job, way));
      notifyAll();
    }
    withdraw();
  }

  private static void stop(GroupJob job, Escalation way) {
    job.stop = way;
    if (job.running != null) {
      job.running.interrupt(way);
    }
  }

  /** Takes out of the queue each request whose jobs are all to stop. */
  private void withdraw() {
    List<GroupJob> withdrawn = new ArrayList<>();
    synchronized (this) {
      for (int first = 0, end = 0; first < jobs.size(); first = end) {
        Slots.Ticket ticket = jobs.get(first).ticket;
        boolean isUnwanted = true;
        for (; end < jobs.size() && Objects.equals(jobs.get(end).ticket, ticket); end++) {
          isUnwanted &= jobs.get(end).stop != null;
        }
        if (ticket != null && isUnwanted && runtime.slots.cancel(ticket)) {
          withdrawn.addAll(jobs.subList(first, end));
        }
      }
    }
    withdrawn.forEach(job -> onEnd(job, Outcome.INTERRUPTED));
  }

  /** Says whether any process of the rank, or of {@link Job#EVERY_RANK}, was there to get it. */
  public synchronized boolean signal(int rank, String name) {
    boolean isSent = false;
    for (GroupJob job : rank == Job.EVERY_RANK || jobs.isEmpty() ? jobs : List.of(jobOf(rank))) {
      isSent |= job.signal(rank == Job.EVERY_RANK ? rank : rank - job.firstRank, name);
    }
    return isSent;
  }

  synchronized void passOn(String signal) {
    for (GroupJob job : jobs) {
      if (job.running != null) {
        job.running.passOn(signal);
      }
    }
  }

  /** Before {@link #stop}, if that is for a SIGTERM. Returns whether a last checkpoint follows. */
  synchronized boolean expectSigterm() {
    jobs.stream().map(job -> job.running).filter(Objects::nonNull).forEach(Job::expectSigterm);
    return plan != null && plan.spec().checkpoints() != null;
  }

  public synchronized int replacements() {
    return jobs.stream().mapToInt(job -> job.history.replacements()).sum();
  }

  public synchronized int checkpoints() {
    return jobs.stream().mapToInt(job -> job.history.checkpoints()).sum();
  }

  synchronized Escalation grace() {
    return Escalation.grace(plan == null ? null : plan.spec().grace());
  }

  /** Returns the first new rank. */
  public int grow(int count, ProgramRequest request) throws IOException, UsageException {
    return grow(count, new ProgramResolver(runtime.services.installation()).resolve(request));
  }

  private synchronized int grow(int count, Program program) throws UsageException {
    if (plan == null || outcome != null || stop != null) {
      throw new IllegalStateException("the group has ended, or is about to");
    }
    int first = size;
    List<GroupJob> newcomers = new ArrayList<>();
    for (int rank = first; rank < first + count; rank++) {
      newcomers.add(new GroupJob(this, plan, rank, List.of(program), 0));
    }
    admit(newcomers, plan.slots().more(count, 0), members().size());
    return first;
  }

  /** Stops the highest ranks that have not ended, and returns them. */
  public List<Integer> shrink(int count) {
    List<Integer> ranks = new ArrayList<>();
    synchronized (this) {
      List<GroupJob> members = members();
      for (GroupJob job : members.subList(Math.max(0, members.size() - count), members.size())) {
        job.isRemoved = true;
        stop(job, Escalation.PROMPT);
        ranks.add(job.firstRank);
      }
      notifyAll();
    }
    withdraw();
    return List.copyOf(ranks);
  }

  private List<GroupJob> members() {
    return jobs.stream().filter(job -> !job.hasEnded && !job.isRemoved).toList();
  }

  private boolean isPlain() {
    return plan != null && plan.spec().isPlain();
  }

  private GroupJob jobOf(int rank) {
    return jobs.get(isPlain() ? rank : 0);
  }

  /** The ranks that it has ever had; none if it was refused. */
  public synchronized int size() {
    return size;
  }

  /** Whether any of its processes was ever started, or was about to be. */
  public synchronized boolean hasStarted() {
    return hasStarted;
  }

  public synchronized GroupState state() {
    if (ended.getCount() > 0) {
      return hasHadSlots ? GroupState.RUNNING : GroupState.WAITING;
    }
    return switch (outcome().kind()) {
      case FINISHED -> GroupState.SUCCEEDED;
      case FAILED -> GroupState.FAILED;
      case CANCELLED -> outcome().isTimeOut() ? GroupState.TIMED_OUT : GroupState.STOPPED;
    };
  }

  /** Throws until all of the group is gone. */
  public synchronized Outcome outcome() {
    if (ended.getCount() > 0 || outcome == null) {
      throw new IllegalStateException("the group has not ended");
    }
    return outcome;
  }

  public synchronized Duration elapsed() {
    return Duration.ofNanos(
        !hasStarted ? 0 : (outcome == null ? System.nanoTime() : endNanos) - startNanos);
  }

  /** {@link Outcome#NO_CODE} unless the rank has run, and will not again. */
  public synchronized int exitCode(int rank) {
    GroupJob job = jobs.isEmpty() ? null : jobOf(rank);
    return job != null && job.hasEnded && job.exitCodes.length > 0
        ? job.exitCodes[rank - job.firstRank]
        : Outcome.NO_CODE;
  }

  public synchronized int restarts(int rank) {
    return jobs.isEmpty() ? 0 : jobOf(rank).restarts;
  }

  /** That of the rank's first replica; null before it has one. */
  public synchronized @Nullable String host(int rank) {
    HeldSlots held = jobs.isEmpty() ? null : jobOf(rank).held;
    return held == null ? null : held.placement().machineOf(rank - jobOf(rank).firstRank).name();
  }

  /** Completed on the thread that ends the group, which holds nothing by then. */
  public CompletableFuture<?> whenEnded() {
    return callbacks;
  }

  public Outcome join() throws InterruptedException {
    ended.await();
    return outcome();
  }

  public boolean await(long nanos) throws InterruptedException {
    return ended.await(nanos, TimeUnit.NANOSECONDS);
  }

  public void awaitUninterruptibly() {
    boolean wasInterrupted = false;
    while (ended.getCount() > 0) {
      try {
        ended.await();
      } catch (InterruptedException e) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
