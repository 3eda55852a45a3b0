package org.hawser.internal.runtime.supervisor;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.runtime.remote.HostAccess;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.report.JobEvent;
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.ImageReport;
import org.jspecify.annotations.Nullable;

/** Decides whether, when and where a lost replica is replaced by a copy of its rank's leader. */
final class Replacements implements CutPurpose {
  /** So often in a row is one replica replaced, unless its twin is lost or a copy lasts. */
  static final int MOST_IN_A_ROW = 8;

  private static final long LASTING_MILLIS = 60_000;
  private static final long FIRST_DELAY_MILLIS = 100;
  private static final long LONGEST_DELAY_MILLIS = 30_000;

  /** The whole job may be about to get the same signal. */
  private static final long INTERRUPT_DELAY_MILLIS = Losses.INTERRUPT_DELAY_MILLIS + 500;

  private static final long OUTPUT_PATIENCE_MILLIS = 2_000;
  private static final long RESTORE_PATIENCE_MILLIS = 60_000;
  private static final long SLOWEST_BYTES_PER_MILLI = 5_000;

  /** After this many cuts in vain the user is told, though they go on. */
  private static final int TRIES_BEFORE_NOTICE = 8;

  private static final int MOST_REFUSALS_SHOWN = 8;

  /** What the supervisor does with a new incarnation. */
  interface Roster {
    /** Before it starts. */
    SupervisedProcess admit(int process, ImageReport image);

    /** Whether twins have been seen to write to different file systems. */
    boolean hasSplitFiles();
  }

  /** What is known of the place of one replica. */
  private static final class Vacancy {
    final int process;
    final BitSet unsuitableHosts = new BitSet();
    boolean isOpen;
    int inARow;
    int triesInVain;
    long dueMillis;
    long filledMillis;
    long restoreDeadlineMillis;
    int host;
    CopyStarter.@Nullable PendingCopy copy;
    @Nullable String refusal;

    Vacancy(int process) {
      this.process = process;
    }
  }

  private final ProcessTable processes;
  private final ProcessLayout layout;
  private final JobShape shape;
  private final CopyStarter starter;
  private final Roster roster;
  private final JobHost host;
  private final SupervisorOutput output;
  private final Map<Integer, Vacancy> vacancies = new TreeMap<>();

  /** Those of the current cut. */
  private final Map<Integer, Vacancy> chosenByRank = new HashMap<>();

  /** A host with as many processes as any had at the start takes no more while spares are left. */
  private final int fullestHost;

  private long unpluggedMillis;
  private int count;
  private boolean isConnected;

  Replacements(
      ProcessTable processes,
      CopyStarter starter,
      Roster roster,
      JobHost host,
      SupervisorOutput output) {
    this.processes = processes;
    this.layout = processes.layout;
    this.shape = processes.shape;
    this.starter = starter;
    this.roster = roster;
    this.host = host;
    this.output = output;
    fullestHost =
        IntStream.range(0, layout.hosts().size())
            .map(each -> layout.processesAt(each).length)
            .max()
            .orElse(0);
  }

  /** Lines of {@code hawser status}. */
  List<String> status() {
    List<String> lines = new ArrayList<>();
    if (count > 0) {
      lines.add("replicas replaced so far: " + count);
    }
    vacancies.values().stream()
        .flatMap(vacancy -> Stream.ofNullable(vacancy.refusal))
        .limit(MOST_REFUSALS_SHOWN)
        .forEach(lines::add);
    return lines;
  }

  /** Its rank goes on without it. */
  void onLoss(SupervisedProcess lost, Loss loss) {
    Vacancy vacancy = vacancies.computeIfAbsent(lost.process, Vacancy::new);
    for (SupervisedProcess twin : lost.twins) {
      Vacancy other = vacancies.get(twin.process);
      if (other != null && twin.process != lost.process && !twin.hasEnded()) {
        other.inARow = 0;
      }
    }
    vacancy.inARow =
        processes.nowMillis - vacancy.filledMillis > LASTING_MILLIS && !lost.isRestoring
            ? 0
            : vacancy.inARow;
    boolean isHostUnfit =
        loss.blame() == Loss.Blame.HOST || (lost.isRestoring && loss.blame() == Loss.Blame.PROGRAM);
    if (isHostUnfit) {
      vacancy.unsuitableHosts.set(layout.hostByProcess()[lost.process]);
    } else if (loss.blame() == Loss.Blame.PROGRAM) {
      return;
    }
    if (vacancy.inARow == MOST_IN_A_ROW) {
      giveUp(vacancy, "it has been lost again after each of " + MOST_IN_A_ROW + " replacements");
      return;
    }
    vacancy.isOpen = true;
    vacancy.triesInVain = 0;
    vacancy.dueMillis =
        processes.nowMillis
            + (loss.kind() == Loss.Kind.INTERRUPT
                ? INTERRUPT_DELAY_MILLIS
                : delayAfter(vacancy.inARow));
  }

  private static long delayAfter(int failures) {
    return failures == 0
        ? 0
        : Math.min(FIRST_DELAY_MILLIS << Math.min(failures - 1, 16), LONGEST_DELAY_MILLIS);
  }

  /** A rank is about to deal with other jobs, which would take no part in a cut. */
  void onConnecting() {
    isConnected = true;
  }

  boolean isAnyOpen() {
    return vacancies.values().stream().anyMatch(vacancy -> vacancy.isOpen);
  }

  @Override
  public BitSet ranksDue(long nowMillis) {
    chosenByRank.clear();
    BitSet ranks = new BitSet();
    for (Vacancy vacancy : vacancies.values()) {
      int rank = shape.rankOf(vacancy.process);
      vacancy.isOpen &= processes.get(vacancy.process).isRankRunning();
      if (!vacancy.isOpen || vacancy.dueMillis > nowMillis || ranks.get(rank)) {
        continue;
      }
      if (isConnected) {
        giveUp(vacancy, "the job has spawned, connected or opened a port");
      } else if (roster.hasSplitFiles()) {
        giveUp(
            vacancy,
            "twins keep their files on different file systems",
            !isUsable(vacancy, layout.hostByProcess()[vacancy.process]));
      } else if (findHost(vacancy)) {
        chosenByRank.put(rank, vacancy);
        ranks.set(rank);
      }
    }
    return ranks;
  }

  /** Returns whether it has one that is ready. */
  private boolean findHost(Vacancy vacancy) {
    vacancy.host = layout.hostByProcess()[vacancy.process];
    if (!isUsable(vacancy, vacancy.host)) {
      vacancy.host = otherHostFor(vacancy);
    }
    if (vacancy.host < 0) {
      giveUp(vacancy, "no host is left that suits it and holds no twin", true);
      return false;
    }
    return starter.prepare(vacancy.host) == CopyStarter.HostState.READY;
  }

  /** One in a cluster without a twin if there is any, and then the emptiest. -1 if none is left. */
  private int otherHostFor(Vacancy vacancy) {
    int[] hosts = layout.hostByProcess();
    int[] load = new int[layout.hosts().size()];
    processes.all.stream()
        .filter(member -> !member.hasEnded())
        .forEach(member -> load[hosts[member.process]]++);
    chosenByRank.values().forEach(other -> load[other.host]++);
    List<HostAccess> withTwin =
        processes.get(vacancy.process).liveTwins().stream()
            .map(twin -> layout.hostOf(twin.process))
            .toList();
    Comparator<HostAccess> apartFirst =
        Comparator.comparing(each ->
            withTwin.stream().anyMatch(twins -> twins.position().isInClusterOf(each.position())));
    int used =
        IntStream.range(0, load.length)
            .filter(each -> !withTwin.contains(layout.hosts().get(each)) && isUsable(vacancy, each))
            .boxed()
            .min(
                Comparator.<Integer, HostAccess>comparing(layout.hosts()::get, apartFirst)
                    .thenComparingInt(each -> load[each]))
            .orElse(-1);
    HostAccess spare = layout.spares().stream().min(apartFirst).orElse(null);
    if (spare == null) {
      return used;
    }
    int order = used < 0 ? -1 : apartFirst.compare(spare, layout.hosts().get(used));
    return order < 0 || (order == 0 && load[used] >= fullestHost) ? layout.takeSpare(spare) : used;
  }

  private boolean isUsable(Vacancy vacancy, int candidate) {
    return !vacancy.unsuitableHosts.get(candidate)
        && starter.prepare(candidate) != CopyStarter.HostState.LOST;
  }

  @Override
  public ImageOrder orderFor(int original) {
    Vacancy vacancy = requireNonNull(chosenByRank.get(shape.rankOf(original)));
    vacancy.copy = starter.expectCopyOf(original);
    unpluggedMillis = -1;
    return vacancy.copy.order();
  }

  @Override
  public @Nullable Map<Integer, Integer> conclude(
      Map<Integer, ImageReport> imageByOriginal, long nowMillis) {
    unpluggedMillis = unpluggedMillis < 0 ? nowMillis : unpluggedMillis;
    boolean areAllReady = true;
    for (Map.Entry<Integer, ImageReport> each : imageByOriginal.entrySet()) {
      areAllReady &= copyOf(each.getKey()).isReady(each.getValue()) || !each.getValue().isTaken();
    }
    if (!areAllReady && nowMillis - unpluggedMillis < OUTPUT_PATIENCE_MILLIS) {
      return null;
    }
    Map<Integer, Integer> originByCopy = new HashMap<>();
    imageByOriginal.forEach((original, image) -> {
      Vacancy vacancy = requireNonNull(chosenByRank.get(shape.rankOf(original)));
      if (!image.isTaken() && !image.mayPass()) {
        giveUp(vacancy, "its twin " + image.refusal());
      } else if (!image.isTaken() || !copyOf(original).isReady(image)) {
        putOff(
            vacancy,
            "its twin " + (image.isTaken() ? "has output that nobody reads" : image.refusal()));
      } else if (starter.prepare(vacancy.host) != CopyStarter.HostState.LOST) {
        fill(vacancy, image);
        originByCopy.put(vacancy.process, original);
      }
    });
    for (Vacancy vacancy : chosenByRank.values()) {
      if (vacancy.copy != null) {
        vacancy.copy.drop();
        vacancy.copy = null;
      }
    }
    return originByCopy;
  }

  private CopyStarter.PendingCopy copyOf(int original) {
    return requireNonNull(requireNonNull(chosenByRank.get(shape.rankOf(original))).copy);
  }

  private void fill(Vacancy vacancy, ImageReport image) {
    int formerHost = layout.hostByProcess()[vacancy.process];
    layout.hostByProcess()[vacancy.process] = vacancy.host;
    vacancy.isOpen = false;
    vacancy.inARow++;
    vacancy.filledMillis = processes.nowMillis;
    vacancy.restoreDeadlineMillis =
        processes.nowMillis
            + RESTORE_PATIENCE_MILLIS
            + image.imageBytes() / SLOWEST_BYTES_PER_MILLI;
    roster.admit(vacancy.process, image).isReplacement = true;
    requireNonNull(vacancy.copy).start(vacancy.process, formerHost, image);
    vacancy.copy = null;
    output.onEvent(JobEvent.of(JobEvent.Kind.COPY_START, vacancy.process));
  }

  /** It has taken its place in the view. */
  void onCaughtUp(SupervisedProcess copy) {
    count++;
    requireNonNull(vacancies.get(copy.process)).filledMillis = processes.nowMillis;
    output.onEvent(JobEvent.numbered(JobEvent.Kind.PROCESS_REPLACED, copy.process, copy.pid));
  }

  /** The job waits for a copy, so one that does not come is given up. */
  void onTime() {
    for (Vacancy vacancy : vacancies.values()) {
      SupervisedProcess member = processes.get(vacancy.process);
      if (member.isReplacement
          && member.isRestoring
          && !member.hasEnded()
          && member.pendingLoss == null
          && processes.nowMillis > vacancy.restoreDeadlineMillis) {
        member.giveUp(
            Loss.givenUp(member.process, "took too long to be restored, and was given up"), host);
      }
    }
  }

  @Override
  public void onCalledOff(String hindrance, long nowMillis) {
    if (!hindrance.isEmpty()) {
      chosenByRank.values().forEach(vacancy -> putOff(vacancy, hindrance));
    }
  }

  private void putOff(Vacancy vacancy, String why) {
    vacancy.dueMillis = processes.nowMillis + delayAfter(++vacancy.triesInVain);
    if (vacancy.triesInVain == TRIES_BEFORE_NOTICE) {
      output.notice(shape.describe(vacancy.process) + " cannot be replaced for now, since " + why);
    }
  }

  private void giveUp(Vacancy vacancy, String why) {
    giveUp(vacancy, why, false);
  }

  /** The loss of a host has had its line for each replica, and needs no second. */
  private void giveUp(Vacancy vacancy, String why, boolean isQuiet) {
    vacancy.isOpen = false;
    vacancy.refusal = shape.describe(vacancy.process) + " is not replaced, since " + why;
    if (!isQuiet) {
      output.notice(vacancy.refusal);
    }
  }
}
