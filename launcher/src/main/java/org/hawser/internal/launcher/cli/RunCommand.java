package org.hawser.internal.launcher.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.launcher.cli.RunArguments.Use;
import org.hawser.internal.launcher.group.Job;
import org.hawser.internal.launcher.group.JobSpec;
import org.hawser.internal.launcher.group.Layout;
import org.hawser.internal.launcher.placement.Placement;
import org.hawser.internal.launcher.program.Installation;
import org.hawser.internal.launcher.program.Program;
import org.hawser.internal.launcher.program.ProgramResolver;
import org.hawser.internal.launcher.program.UsageException;
import org.hawser.internal.launcher.stdio.StreamOptions;
import org.jspecify.annotations.Nullable;

/** {@code hawser run}. */
final class RunCommand {
  /** After this the launcher leaves the rest of an interrupted job to its janitor. */
  private static final long INTERRUPT_PATIENCE_SECONDS = 20;

  private RunCommand() {}

  /** Returns the exit code. */
  static int run(RunArguments arguments, Installation installation)
      throws UsageException, IOException, InterruptedException {
    RunPlan plan = RunPlan.of(arguments);
    if (!plan.passedOver().isEmpty()) {
      Main.complain(
          "passing over what means nothing here: " + String.join(", ", plan.passedOver()));
    }
    Placement placement = plan.place();
    if (arguments.has(Option.DRY_RUN)) {
      System.out.print(placement.dryRun());
      return 0;
    }
    Layout layout = plan.hosts().layOut(plan.shape(), placement);
    ProgramResolver resolver = new ProgramResolver(installation);
    List<Program> programsByRank = new ArrayList<>();
    for (RunPlan.Part part : plan.parts()) {
      programsByRank.addAll(Collections.nCopies(part.ranks(), resolver.resolve(part.request())));
    }
    JobSpec spec =
        new JobSpec(
            layout,
            programsByRank,
            plan.network(),
            arguments.has(Option.REDUNDANT),
            arguments.has(Option.CHECK_TWINS),
            plan.failureTimeout(),
            plan.timeout());
    StreamOptions streams =
        new StreamOptions(
            arguments.has(Option.TAG_OUTPUT),
            outputDirectory(arguments.last(Option.OUTPUT_DIRECTORY)),
            Boolean.getBoolean("hawser.terminal"));
    return runUntilSignalled(new Job(spec, installation, streams, arguments.has(Option.STATS)));
  }

  private static @Nullable Path outputDirectory(@Nullable Use use) throws UsageException {
    if (use == null) {
      return null;
    }
    Path directory = Path.of(use.value()).toAbsolutePath();
    directory.toFile().mkdirs();
    if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
      throw new UsageException(use.flag() + ": cannot write to a directory " + use.value());
    }
    return directory;
  }

  /** On SIGINT, SIGTERM or SIGHUP the JVM runs the hook, and then exits with 128 + the signal. */
  private static int runUntilSignalled(Job job) throws IOException, InterruptedException {
    CountDownLatch ended = new CountDownLatch(1);
    Thread hook =
        new Thread(() -> {
          job.interrupt();
          try {
            var _ = ended.await(INTERRUPT_PATIENCE_SECONDS, TimeUnit.SECONDS);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException e) {
      throw new InterruptedException("interrupted before the job began");
    }
    try {
      return job.run().exitCode();
    } finally {
      ended.countDown();
    }
  }
}
