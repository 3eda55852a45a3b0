package org.hawser.internal.membership;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.hawser.internal.inspect.CallExcerpt;
import org.hawser.internal.inspect.DeadlockWatch;
import org.hawser.internal.inspect.DivergenceNotice;
import org.hawser.internal.inspect.DivergenceSearch;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.JobView;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Applied;
import org.hawser.internal.wire.ControlMessage.Diverged;
import org.hawser.internal.wire.ControlMessage.Exiting;
import org.hawser.internal.wire.ControlMessage.Finished;
import org.hawser.internal.wire.ControlMessage.Inspect;
import org.hawser.internal.wire.ControlMessage.Inspected;
import org.hawser.internal.wire.ControlMessage.Leaving;
import org.hawser.internal.wire.ControlMessage.LongWait;
import org.hawser.internal.wire.ControlMessage.Quiesce;
import org.hawser.internal.wire.ControlMessage.Quiet;
import org.hawser.internal.wire.ControlMessage.Recall;
import org.hawser.internal.wire.ControlMessage.Recalled;
import org.hawser.internal.wire.ControlMessage.Rejoin;
import org.hawser.internal.wire.ControlMessage.Release;
import org.hawser.internal.wire.ControlMessage.Retire;
import org.hawser.internal.wire.ControlMessage.Serve;
import org.hawser.internal.wire.ControlMessage.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's half of the protocol: it numbers verdicts, and lets processes leave only when
 * nobody needs them. One thread drives it.
 */
public final class Coordinator {
  /** What the coordinator asks of the launcher. No method may call back into it. */
  public interface Effects {
    /** Delivers in order, and does not wait for a stopped process. */
    void send(int process, ControlMessage message);

    /** A process has left the job; it exits with 0 by itself. */
    default void retired(int process) {}

    /** The job will fail, and twins stop answering each other. */
    default void diverged() {}

    /** Ends the job with exit code 1. */
    void fail(String reason);
  }

  private enum Stage {
    STARTING,
    RUNNING,
    FINISHED,
    QUIESCING,
    QUIET,
    RELEASED
  }

  private final JobShape shape;

  private final Effects effects;

  private final MachineTable machines;
  private final DeadlockWatch deadlocks;
  private final int[] processes;
  private final Stage[] stages;
  private final int[] verdictsApplied;
  private final @Nullable Long[] digestsByRank;
  private final @Nullable Exiting[] exits;
  private final List<Verdict> verdicts = new ArrayList<>();
  private final List<Verdict> retiring = new ArrayList<>();
  private Membership membership;
  private AddressTable addresses;
  private @Nullable Rejoin viewsStart;
  private @Nullable CutRound cut;
  private int cuts;
  private @Nullable DivergenceSearch search;
  private final BitSet restarted = new BitSet();
  private boolean mustAllServe;
  private boolean survivesRanks;

  public Coordinator(JobShape shape, Effects effects) {
    this.shape = shape;
    this.membership = new Membership(JobView.first(shape));
    this.effects = effects;
    this.survivesRanks = shape.survivesRanks();
    this.addresses = new AddressTable(membership, effects);
    this.machines = new MachineTable(shape, effects);
    this.deadlocks = new DeadlockWatch(shape, new WatchedJob());
    this.processes = shape.processes();
    this.stages = new Stage[shape.processLimit()];
    this.verdictsApplied = new int[shape.processLimit()];
    this.digestsByRank = new Long[shape.ranks()];
    this.exits = new Exiting[shape.processLimit()];
    for (int process : processes) {
      stages[process] = Stage.STARTING;
    }
  }

  public JobView view() {
    return membership.view();
  }

  /** {@link Membership#NOBODY} if the rank has no process left. */
  public int leaderOf(int rank) {
    return membership.leaderOf(rank);
  }

  /** Whether every rank is there, and no process is on its way in or out. */
  public boolean mayCut() {
    for (int process : processes) {
      boolean isAtWork = stages[process] == Stage.RUNNING || stages[process] == Stage.FINISHED;
      if (isLive(process)
          ? !isAtWork || exits[process] != null || verdictsApplied[process] < verdicts.size()
          : !hasLiveTwin(process) && !survivesRanks) {
        return false;
      }
    }
    return !isCutting() && search == null && retiring.isEmpty();
  }

  /** Only if it {@link #mayCut}. The {@code originals} are the leaders to be copied. */
  public CutRound beginCut(BitSet originals) {
    assert mayCut() && !originals.isEmpty();
    BitSet members = new BitSet();
    Arrays.stream(processes).filter(this::isLive).forEach(members::set);
    deadlocks.startOver(processes.length - members.cardinality());
    cut = new CutRound(++cuts, members, originals, effects);
    return cut;
  }

  /** Unless the cut is past return. */
  public void callOffCut() {
    if (cut != null && !cut.isPastReturn()) {
      cut.callOff();
      advance();
    }
  }

  private boolean isCutting() {
    return cut != null && cut.stage() != CutRound.Stage.CALLED_OFF;
  }

  /** The view that would follow the cut. */
  public JobView nextView(Map<Integer, Integer> originByCopy) {
    return view().next(this::isLive, originByCopy);
  }

  /** Ends a cut whose links are unplugged, or begins a job that is resumed. */
  public void beginNextView(Rejoin start) {
    assert cut == null || cut.stage() == CutRound.Stage.UNPLUGGED;
    cut = null;
    viewsStart = start;
    membership = new Membership(start.view());
    addresses = new AddressTable(membership, effects);
    verdicts.clear();
    Arrays.fill(verdictsApplied, 0);
    deadlocks.startOver((int) Arrays.stream(processes).filter(each -> !isLive(each)).count());
    start.view().copies().stream()
        .forEach(copy -> {
          stages[copy] = Stage.STARTING;
          exits[copy] = null;
        });
    tellAll(start);
    advance();
  }

  public boolean isLive(int process) {
    return membership.isLive(process);
  }

  public boolean hasLiveTwin(int process) {
    return membership.hasLiveTwin(process);
  }

  /** Whether twins have diverged. If so the job fails, as soon as the report is ready. */
  public boolean hasDivergence() {
    return search != null;
  }

  public void onTime(long elapsedMillis) {
    if (search != null) {
      search.onTime(elapsedMillis);
    }
  }

  /** Call after the welcome: tells {@code process} of the verdicts that it missed. */
  public void join(int process) {
    assert stages[process] == Stage.STARTING : "a process joins once";
    stages[process] = Stage.RUNNING;
    if (viewsStart != null) {
      effects.send(process, viewsStart);
    }
    for (Verdict verdict : restarted.get(process) ? strangersTo(process) : verdicts) {
      effects.send(process, verdict);
    }
    if (mustAllServe) {
      effects.send(process, new Serve());
    }
  }

  public boolean survivesRanks() {
    return survivesRanks;
  }

  /** A pool has begun. */
  public void surviveRanks() {
    survivesRanks = true;
  }

  /** A pool's worker that was removed starts again. Only process 0 takes it back. */
  public void restart(int process) {
    membership.restore(process);
    addresses.forget(process);
    stages[process] = Stage.STARTING;
    exits[process] = null;
    restarted.set(process);
  }

  /** The other workers take it for dead, and so it takes them. */
  private List<Verdict> strangersTo(int worker) {
    return Arrays.stream(processes)
        .filter(other -> other != 0 && other != worker)
        .mapToObj(other -> new Verdict(verdicts.size(), other, false))
        .toList();
  }

  /**
   * Issues the verdict on a process that has ended, in whatever way. Kill and reap it first: its
   * successor repeats its unfinished side effects.
   */
  public void remove(int process) {
    if (isLive(process) || retiring.removeIf(verdict -> verdict.process() == process)) {
      issueVerdict(process, false);
      advance();
      if (search != null) {
        search.stopAwaiting(process);
      }
    }
  }

  /** Takes the messages that belong to the protocol, and passes over the others. */
  public void onMessage(int process, ControlMessage message) {
    if (!isLive(process)) {
      return;
    }
    switch (message) {
      case Applied applied -> {
        verdictsApplied[process] = applied.number();
        advance();
      }
      case Finished finished -> finish(process, finished.digest());
      case Quiet _ -> reach(process, Stage.QUIET);
      case Retire _ -> onRetire(process);
      case Leaving _ when cut != null -> {
        cut.onMessage(process, message);
        advance();
      }
      case Serve _ -> haveAllServe();
      case LongWait _ -> deadlocks.onLongWait(process);
      case Exiting exiting -> onExiting(process, exiting);
      case Diverged(DivergenceNotice notice) -> onDivergence(notice);
      case Recalled answer when search != null -> search.onRecollection(process, answer.calls());
      case Inspected answer when answer.round() == DivergenceSearch.ROUND && search != null ->
          search.onSnapshot(process, answer.snapshot());
      case Inspected answer -> deadlocks.onSnapshot(process, answer.round(), answer.snapshot());
      default -> {
        if (cut != null) {
          cut.onMessage(process, message);
        }
        addresses.onMessage(process, message);
        machines.onMessage(process, message);
      }
    }
  }

  private void reach(int process, Stage stage) {
    stages[process] = stage;
    advance();
  }

  private void haveAllServe() {
    if (!mustAllServe) {
      mustAllServe = true;
      tellAll(new Serve());
    }
  }

  private void finish(int process, long digest) {
    int rank = shape.rankOf(process);
    Long twins = digestsByRank[rank];
    if (twins != null && twins != digest) {
      onDifferentDigests(rank);
      return;
    }
    digestsByRank[rank] = digest;
    reach(process, Stage.FINISHED);
  }

  /** A twin that has made fewer calls has not diverged, but has left early. */
  private void onExiting(int process, Exiting exiting) {
    exits[process] = exiting;
    if (search != null) {
      search.stopAwaiting(process);
    }
    int rank = shape.rankOf(process);
    for (int replica = 0; replica < shape.replicas(rank); replica++) {
      Exiting twins = exits[shape.process(rank, replica)];
      if (twins != null
          && twins.digest() >>> 32 == exiting.digest() >>> 32
          && twins.digest() != exiting.digest()) {
        onDifferentDigests(rank);
      }
    }
  }

  private void onDifferentDigests(int rank) {
    onDivergence(
        new DivergenceNotice(
            rank, "sent different data or made different MPI calls", CallExcerpt.NONE));
  }

  private void onDivergence(DivergenceNotice notice) {
    if (notice.rank() < 0 || notice.rank() >= shape.ranks()) {
      effects.fail("a process complained of rank " + notice.rank() + ", which there is not");
    } else if (search == null) {
      callOffCut();
      effects.diverged();
      search = new DivergenceSearch(shape, new WatchedJob(), notice);
      search.open();
    } else {
      search.onComplaint(notice);
    }
  }

  /**
   * Answers {@link Retire}: the process leaves in good order, unless it is the last of its rank.
   * Returns whether it does.
   */
  public boolean retire(int process) {
    assert isLive(process);
    if (!hasLiveTwin(process)) {
      return false;
    }
    retiring.add(issueVerdict(process, true));
    advance();
    return true;
  }

  private void onRetire(int process) {
    if (retire(process)) {
      effects.retired(process);
    } else {
      effects.fail(
          "Pcontrol(" + process + ") killed the last replica of rank " + shape.rankOf(process));
    }
  }

  private Verdict issueVerdict(int gone, boolean isRetiring) {
    if (isLive(gone) && !restarted.get(gone)) {
      deadlocks.onProcessLeft();
    }
    membership.remove(gone);
    addresses.answerTwinsOf(gone);
    if (!hasLiveTwin(gone)) {
      machines.onLeft(shape.rankOf(gone));
    }
    if (cut != null) {
      cut.onLeft(gone);
    }
    Verdict verdict = new Verdict(verdicts.size() + 1, gone, isRetiring);
    // Otherwise the next view tells of it.
    if (!isCutting()) {
      verdicts.add(verdict);
      tellAll(verdict);
    }
    return verdict;
  }

  /** Those that have yet to {@link #join} hear of it then. */
  private void tellAll(ControlMessage message) {
    for (int process : processes) {
      if (isLive(process)
          && stages[process] != Stage.STARTING
          && stages[process] != Stage.RELEASED) {
        effects.send(process, message);
      }
    }
  }

  private void advance() {
    if (search != null || isCutting()) {
      return;
    }
    while (!retiring.isEmpty() && allHaveApplied(retiring.getFirst())) {
      effects.send(retiring.removeFirst().process(), new Release());
    }
    moveAll(Stage.FINISHED, Stage.QUIESCING, new Quiesce());
    moveAll(Stage.QUIET, Stage.RELEASED, new Release());
  }

  private boolean allHaveApplied(Verdict verdict) {
    return Arrays.stream(processes)
        .noneMatch(process -> isLive(process) && verdictsApplied[process] < verdict.number());
  }

  /** Moves the live processes on together, once all of them are at {@code from}. */
  private void moveAll(Stage from, Stage to, ControlMessage message) {
    for (int process : processes) {
      if (isLive(process) && stages[process] != from) {
        return;
      }
    }
    for (int process : processes) {
      if (isLive(process)) {
        stages[process] = to;
        effects.send(process, message);
      }
    }
  }

  private final class WatchedJob implements DeadlockWatch.Job, DivergenceSearch.Job {
    @Override
    public BitSet processesAtWork() {
      BitSet atWork = new BitSet();
      for (int process : processes) {
        if (isLive(process)) {
          if (stages[process] != Stage.RUNNING && stages[process] != Stage.FINISHED) {
            return new BitSet();
          }
          atWork.set(process);
        }
      }
      return retiring.isEmpty() && search == null && !isCutting() ? atWork : new BitSet();
    }

    @Override
    public void ask(int process, int round) {
      effects.send(process, new Inspect(round));
    }

    @Override
    public void onDeadlock(String explanation) {
      effects.fail(explanation);
    }

    @Override
    public boolean isPresent(int process) {
      return isLive(process) && stages[process] != Stage.STARTING && exits[process] == null;
    }

    @Override
    public int leaderOf(int rank) {
      return membership.leaderOf(rank);
    }

    @Override
    public void recall(int process, long first, int step) {
      effects.send(process, new Recall(first, step));
    }

    @Override
    public @Nullable CallExcerpt lastCallsOf(int process) {
      Exiting exit = exits[process];
      return exit == null ? null : exit.lastCalls();
    }

    @Override
    public void onConclusion(String report) {
      effects.fail(report);
    }
  }
}
