package org.hawser.internal.runtime.job;

import static java.util.Objects.requireNonNull;

import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.ShellText;
import org.hawser.internal.runtime.checkpoint.Checkpoint;
import org.hawser.internal.runtime.checkpoint.CheckpointFolder;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.report.JobEvent;
import org.hawser.internal.runtime.stdio.ImagePlace;
import org.hawser.internal.runtime.stdio.JobStreams;
import org.hawser.internal.runtime.stdio.ResumableStreams;
import org.hawser.internal.runtime.supervisor.CheckpointPolicy;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.ImageReport;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one run of a job takes a checkpoint, and sees each through. The job's thread drives
 * it, and others do what may wait for the disk.
 */
final class Checkpointer implements CheckpointPolicy {
  /** At these times a job without a checkpoint tries whether it could take one. */
  private static final List<Long> TRIALS_MILLIS = List.of(0L, 2_000L, 10_000L, 60_000L);

  /** A job that cannot be copied is ended only while it has little to lose. */
  private static final long EARLY_MILLIS = 120_000;

  private static final long FIRST_RETRY_MILLIS = 100;
  private static final long LONGEST_RETRY_MILLIS = 30_000;

  /** For one that somebody waits for, while it is only put off. */
  private static final long REQUEST_PATIENCE_MILLIS = 15_000;

  private static final long OUTPUT_PATIENCE_MILLIS = 5_000;
  private static final long PROGRESS_MILLIS = 2_000;

  private enum Stage {
    IDLE,
    PREPARING,
    /** Its folders are there, and it waits for a cut. */
    PREPARED,
    CUTTING,
    WRITING,
    COMMITTING,
    /** The job ends with it. */
    STOPPED
  }

  private final JobShape shape;
  private final ProcessLayout layout;
  private final @Nullable Duration interval;
  private final CheckpointFolder folder;
  private final ResumableStreams resumable;
  private final JobStreams streams;
  private final JobOutput output;
  private final Executor workers;
  private final Runnable wake;
  private final Consumer<Outcome> end;
  private final Deque<Long> trials = new ArrayDeque<>();

  /** Those who wait for the next checkpoint to begin, and for the one that has. */
  private final List<Consumer<String>> waiting = new ArrayList<>();

  private final List<Consumer<String>> served = new ArrayList<>();
  private final Map<Integer, ImagePlace> places = new HashMap<>();
  private final BitSet unwritten = new BitSet();
  private Map<Integer, ImageReport> images = Map.of();
  private CompletableFuture<Integer> work = CompletableFuture.completedFuture(0);
  private Stage stage = Stage.IDLE;
  private int number;
  private int undoEpoch;
  private boolean isTrial;
  private boolean isLast;
  private boolean isStopping;
  private boolean isTerminated;
  private boolean hasFailedToStop;
  private boolean wasRestorable = true;
  private String failure = "";
  private String lastComplaint = "";
  private int putOffs;
  private long nowMillis;
  private long firstTrialMillis = -1;
  private long dueMillis;
  private long retryMillis;
  private long askedMillis;
  private long stageMillis;
  private long progressMillis;
  private long lastMillis = -1;

  Checkpointer(
      PreparedJob job,
      JobHistory history,
      JobStreams streams,
      JobOutput output,
      Executor workers,
      Runnable wake,
      Consumer<Outcome> end) {
    this.shape = job.shape();
    this.layout = job.layout();
    this.interval = requireNonNull(job.spec().checkpoints()).interval();
    this.folder = requireNonNull(history.folder());
    this.resumable = requireNonNull(history.streams());
    this.streams = streams;
    this.output = output;
    this.workers = workers;
    this.wake = wake;
    this.end = end;
    undoEpoch = requireNonNull(job.settings().checkpoints()).undoEpoch();
    scheduleNext();
    if (folder.latest().number() == 0) {
      trials.addAll(TRIALS_MILLIS);
    }
  }

  private void scheduleNext() {
    dueMillis = interval == null ? Long.MAX_VALUE : nowMillis + interval.toMillis();
  }

  /** For {@code hawser checkpoint}. */
  void request(boolean stops, Consumer<String> answer) {
    askedMillis = nowMillis;
    retryMillis = 0;
    isStopping |= stops;
    waiting.add(answer);
  }

  @Override
  public boolean stopForSigterm() {
    if (!isTerminated) {
      isTerminated = true;
      request(true, _ -> {});
    }
    return !hasFailedToStop;
  }

  @Override
  public boolean isStopping() {
    return isStopping;
  }

  /** Whether the job has ended with a checkpoint, so that its processes need no time to. */
  boolean hasStopped() {
    return stage == Stage.STOPPED;
  }

  @Override
  public int undoEpoch() {
    return undoEpoch;
  }

  /** After each batch of events. */
  void advance(long now) {
    nowMillis = now;
    if (wasRestorable && !folder.isRestorable()) {
      streams.notice(
          "what the program overwrites could not be kept in "
              + folder.path()
              + ", so only a new checkpoint can be resumed");
      dueMillis =
          interval == null ? dueMillis : Math.min(dueMillis, nowMillis + LONGEST_RETRY_MILLIS);
    }
    wasRestorable = folder.isRestorable();
    switch (stage) {
      case IDLE -> {
        if ((!waiting.isEmpty() || nowMillis >= dueMillis)
            && nowMillis >= retryMillis
            && work.isDone()) {
          enter(Stage.PREPARING, folder::prepare);
        }
      }
      case PREPARING ->
          whenDone(() -> {
            number = work.join();
            stage = Stage.PREPARED;
          });
      case PREPARED -> {
        if (!waiting.isEmpty() && nowMillis - askedMillis > REQUEST_PATIENCE_MILLIS) {
          fail("not every rank is between Init and Finalize", false);
        }
      }
      case WRITING -> awaitImages();
      case COMMITTING -> whenDone(this::succeed);
      case CUTTING, STOPPED -> {}
    }
  }

  private void enter(Stage next, Callable<Integer> task) {
    stage = next;
    stageMillis = nowMillis;
    inBackground(task);
  }

  private void inBackground(Callable<Integer> task) {
    CompletableFuture<Integer> result = new CompletableFuture<>();
    work = result;
    workers.execute(() -> {
      try {
        result.complete(task.call());
      } catch (Exception e) {
        result.completeExceptionally(e);
      }
      wake.run();
    });
  }

  private void whenDone(Runnable next) {
    if (work.isCompletedExceptionally()) {
      Throwable cause = work.exceptionNow();
      fail(
          cause instanceof FileSystemException known && known.getReason() != null
              ? known.getReason()
              : "" + cause.getMessage(),
          false);
    } else if (work.isDone()) {
      next.run();
    }
  }

  /** Before the folder is used by anything else. */
  void awaitWork() {
    var _ = work.exceptionally(_ -> 0).join();
    if (stage != Stage.IDLE && stage != Stage.STOPPED) {
      folder.discard(number, true);
    }
  }

  @Override
  public BitSet ranksDue(long now) {
    firstTrialMillis = firstTrialMillis < 0 ? now : firstTrialMillis;
    BitSet ranks = new BitSet();
    if (stage == Stage.PREPARED) {
      isTrial = false;
      isLast = isStopping;
      served.addAll(waiting);
      waiting.clear();
      failure = "";
      stage = Stage.CUTTING;
      ranks.set(0, shape.ranks());
    } else if (stage == Stage.IDLE
        && !trials.isEmpty()
        && now - firstTrialMillis >= trials.getFirst()) {
      trials.removeFirst();
      isTrial = true;
      ranks.set(0, shape.ranks());
    }
    return ranks;
  }

  @Override
  public ImageOrder orderFor(int original) {
    if (isTrial) {
      return new ImageOrder(ImageOrder.Purpose.TRIAL, "", "");
    }
    places.put(original, streams.expectCheckpointOf(original, isLast, wake));
    unwritten.set(original);
    return new ImageOrder(ImageOrder.Purpose.CHECKPOINT, nameOf(original), streams.mark());
  }

  private String nameOf(int original) {
    return CheckpointFolder.draftOf(number) + "/" + Checkpoint.nameOf(shape.rankOf(original));
  }

  @Override
  public @Nullable Map<Integer, Integer> conclude(
      Map<Integer, ImageReport> imageByOriginal, long now) {
    Map.Entry<Integer, ImageReport> refusal =
        imageByOriginal.entrySet().stream()
            .filter(each -> !each.getValue().isTaken())
            .min(Comparator.comparing(each -> each.getValue().mayPass()))
            .orElse(null);
    String why =
        refusal == null
            ? ""
            : "rank " + shape.rankOf(refusal.getKey()) + " " + refusal.getValue().refusal();
    boolean isLasting = refusal != null && !refusal.getValue().mayPass();
    if (isLasting
        && !isStopping
        && folder.latest().number() == 0
        && now - firstTrialMillis < EARLY_MILLIS) {
      end.accept(Outcome.failure("the job cannot be checkpointed, since " + why));
      return null;
    } else if (isTrial) {
      if (refusal != null && trials.isEmpty()) {
        complain("the job cannot be checkpointed for now, since " + why);
      }
      return Map.of();
    } else if (stage == Stage.CUTTING) {
      imageByOriginal.forEach(
          (original, image) -> requireNonNull(places.get(original)).onReport(image));
      if (refusal != null || imageByOriginal.size() < shape.ranks()) {
        fail(refusal == null ? "a replica was lost meanwhile" : why, !isLasting);
      } else {
        images = imageByOriginal;
        undoEpoch = number;
        stage = Stage.WRITING;
        stageMillis = progressMillis = now;
      }
    }
    // The ranks of a job that is about to end stay where the checkpoint has them.
    return isLast && stage.compareTo(Stage.WRITING) >= 0 ? null : Map.of();
  }

  @Override
  public void onCalledOff(String hindrance, long now) {
    if (!isTrial) {
      fail(hindrance.isEmpty() ? "a process left the job meanwhile" : hindrance, true);
    }
  }

  @Override
  public void onWritten(int process, ControlMessage.Written written) {
    if (unwritten.get(process) && written.name().equals(nameOf(process))) {
      unwritten.clear(process);
      stageMillis = nowMillis;
      if (!written.failure().isEmpty()) {
        failure =
            "the image of rank "
                + shape.rankOf(process)
                + " could not be written: "
                + written.failure();
      }
    }
  }

  @Override
  public void onEnd(int process) {
    if (unwritten.get(process) && stage == Stage.WRITING) {
      fail(layout.describe(process) + " ended while its image was being written", true);
    }
  }

  private void awaitImages() {
    if (!failure.isEmpty()) {
      fail(failure, false);
    } else if (unwritten.isEmpty()
        && (places.values().stream().allMatch(ImagePlace::isShown)
            || nowMillis - stageMillis > OUTPUT_PATIENCE_MILLIS)) {
      Checkpoint.RankImage[] ranks = new Checkpoint.RankImage[shape.ranks()];
      images.forEach((original, image) ->
          ranks[shape.rankOf(original)] =
              new Checkpoint.RankImage(original, image.journalHead(), image.journalTail()));
      long inputBytes = requireNonNull(images.get(ranks[0].process())).inputBytes();
      int committed = number;
      enter(
          Stage.COMMITTING,
          () -> {
            folder.commit(
                new Checkpoint(committed, List.of(ranks), resumable.syncInput(inputBytes)));
            return committed;
          });
    } else if (nowMillis - progressMillis >= PROGRESS_MILLIS && work.isDone()) {
      progressMillis = nowMillis;
      long total = images.values().stream().mapToLong(ImageReport::imageBytes).sum();
      int written = number;
      inBackground(() -> {
        long percent = Math.min(99, 100 * folder.bytesInDraft(written) / Math.max(1, total));
        streams.progress(
            "writing checkpoint " + written + ": " + percent + "% of " + (total >> 20) + " MiB");
        return 0;
      });
    }
  }

  private void succeed() {
    places.values().forEach(place -> place.keep(!isLast));
    places.clear();
    trials.clear();
    putOffs = 0;
    lastComplaint = "";
    lastMillis = nowMillis;
    output.onEvent(JobEvent.numbered(JobEvent.Kind.CHECKPOINT, JobEvent.WHOLE_JOB, number));
    answer(JobSockets.DONE + "checkpoint " + number + " is in " + folder.path());
    stage = isLast ? Stage.STOPPED : Stage.IDLE;
    scheduleNext();
    if (isLast) {
      end.accept(
          Outcome.stopped(
              isTerminated,
              "the job has stopped at checkpoint "
                  + number
                  + "; go on with: hawser resume "
                  + ShellText.quoted(folder.path())));
    }
  }

  /** If the cause {@code mayPass}, it tries again soon. */
  private void fail(String why, boolean mayPass) {
    boolean hasBegun = undoEpoch == number;
    int discarded = number;
    boolean wasPrepared = stage != Stage.PREPARING;
    places.values().forEach(ImagePlace::drop);
    places.clear();
    unwritten.clear();
    enter(
        Stage.IDLE,
        () -> {
          folder.discard(wasPrepared ? discarded : -1, hasBegun);
          return 0;
        });
    waiting.addAll(served);
    served.clear();
    retryMillis =
        nowMillis
            + Math.min(
                FIRST_RETRY_MILLIS << Math.min(putOffs++, 16),
                waiting.isEmpty() ? LONGEST_RETRY_MILLIS : 1_000);
    boolean isPatienceOver =
        waiting.isEmpty()
            ? retryMillis - nowMillis == LONGEST_RETRY_MILLIS
            : nowMillis - askedMillis > REQUEST_PATIENCE_MILLIS;
    if (!mayPass || isPatienceOver) {
      String report = "no checkpoint could be taken, since " + why;
      complain(report + (isTerminated ? "" : "; the job goes on"));
      served.addAll(waiting);
      waiting.clear();
      answer(report);
      hasFailedToStop = isTerminated;
      isStopping = false;
      if (!mayPass) {
        scheduleNext();
      }
    }
  }

  private void answer(String text) {
    served.forEach(each -> each.accept(text));
    served.clear();
  }

  /** Not again and again. */
  private void complain(String text) {
    if (!text.equals(lastComplaint)) {
      lastComplaint = text;
      streams.notice(text);
    }
  }

  @Override
  public String status() {
    int latest = folder.latest().number();
    String last =
        latest == 0
            ? "no checkpoint yet"
            : "checkpoint "
                + latest
                + (lastMillis < 0 ? "" : ", " + (nowMillis - lastMillis) / 1000 + " s old,");
    return last
        + " in "
        + folder.path()
        + (stage.compareTo(Stage.CUTTING) >= 0 ? "; the next is being written" : "");
  }
}
