package org.hawser.internal.runtime.job;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.checkpoint.CheckpointFolder;
import org.hawser.internal.runtime.checkpoint.RunDescription;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.report.EventLog;
import org.hawser.internal.runtime.report.JobEvent;
import org.hawser.internal.runtime.shipping.ClassSender;
import org.hawser.internal.runtime.spec.CheckpointSpec;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.stdio.ResumableStreams;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.jspecify.annotations.Nullable;

/** What outlasts one run of a job, which has another after each rollback. */
public final class JobHistory implements Closeable {
  /** So often does a job go back to one checkpoint. */
  static final int MOST_ROLLBACKS = 5;

  @Nullable EventLog events;

  private final AtomicInteger replacements = new AtomicInteger();
  private final AtomicInteger checkpoints = new AtomicInteger();
  private @Nullable CheckpointFolder folder;
  private @Nullable ResumableStreams streams;
  private int rollbacks;

  /** Why this run is not the first of its launcher; empty if it is. */
  private String lastLoss = "";

  /** The first time, before a run of a job with checkpoints. */
  public CheckpointFolder open(
      JobSpec spec,
      List<Program> programs,
      boolean hasAgents,
      Installation installation,
      Consumer<String> notices)
      throws IOException, UsageException, InterruptedException {
    if (folder == null) {
      CheckpointSpec wanted = requireNonNull(spec.checkpoints());
      RunDescription now =
          new RunDescription(
              RunDescription.buildOf(installation),
              commandOf(spec),
              wanted.mustResume() ? "" : new ClassSender(programs, installation).digest(),
              Program.titleOf(programs),
              spec.shape().ranks(),
              wanted.options(),
              hasAgents ? spec.failureTimeout().toMillis() : 0);
      folder =
          CheckpointFolder.open(wanted.folder(), now, wanted.mustResume(), installation, notices);
      streams = new ResumableStreams(folder, spec.shape().ranks());
    }
    return folder;
  }

  private static String commandOf(JobSpec spec) {
    return spec.programs().stream()
        .map(program ->
            List.of(
                program.ranks(),
                program.request().directory(),
                program.request().jvmOptions(),
                program.request().words()))
        .toList()
        .toString();
  }

  @Nullable CheckpointFolder folder() {
    return folder;
  }

  @Nullable ResumableStreams streams() {
    return streams;
  }

  String lastLoss() {
    return lastLoss;
  }

  public int replacements() {
    return replacements.get();
  }

  public int checkpoints() {
    return checkpoints.get();
  }

  void onEvent(JobEvent event) {
    if (event.kind() == JobEvent.Kind.PROCESS_REPLACED) {
      replacements.incrementAndGet();
    } else if (event.kind() == JobEvent.Kind.CHECKPOINT) {
      checkpoints.incrementAndGet();
      rollbacks = 0;
    }
  }

  /** Once a run has ended by an accident. Returns whether another is to follow. */
  boolean rollBack(String loss) {
    lastLoss = loss;
    return folder != null && ++rollbacks <= MOST_ROLLBACKS && folder.prepareRollback();
  }

  /** Ends the log of events, which no run has done if the last could not even begin. */
  public void endEvents(Outcome outcome) throws InterruptedException {
    if (events != null) {
      events.add(
          new JobEvent(
              JobEvent.Kind.JOB_END, JobEvent.WHOLE_JOB, outcome.exitCode(), outcome.report()),
          _ -> "");
      events.finish();
      events = null;
    }
  }

  @Override
  public void close() throws IOException {
    try (CheckpointFolder _ = folder;
        ResumableStreams _ = streams) {
      folder = null;
      streams = null;
    }
  }
}
