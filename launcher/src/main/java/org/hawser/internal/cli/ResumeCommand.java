package org.hawser.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.cli.RunArguments.Section;
import org.hawser.internal.cli.RunArguments.Use;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.checkpoint.CheckpointFolder;
import org.hawser.internal.runtime.checkpoint.RunDescription;
import org.hawser.internal.runtime.placement.RuntimeHosts;

/** {@code hawser resume}. */
final class ResumeCommand {
  private ResumeCommand() {}

  /** Returns the exit code. */
  static int run(List<String> words) throws UsageException, IOException, InterruptedException {
    RunArguments arguments = RunArguments.parse(words);
    Section given = arguments.sections().getFirst();
    if (arguments.sections().size() > 1 || given.words().size() != 1) {
      throw new UsageException(
          "resume needs one directory, after its options; see hawser resume --help");
    }
    Path folder = Path.of(given.words().getFirst()).toAbsolutePath();
    RunDescription run = RunDescription.in(folder);
    if (run == null || !CheckpointFolder.holdsCheckpoint(folder)) {
      throw new UsageException(
          Files.isDirectory(folder)
              ? folder + " holds no checkpoint: its job has taken none, or has finished"
              : "no such directory: " + folder);
    }
    EarlierBuild earlier = EarlierBuild.in(folder);
    if (earlier != null) {
      return earlier.run("resume", words);
    }
    Use ranks = given.last(Option.RANKS);
    List<Use> uses = new ArrayList<>(given.uses());
    uses.removeIf(use -> use.option() == Option.RANKS);
    if (ranks != null && Values.count(ranks) != run.ranks()) {
      throw new UsageException(
          "the job in " + folder + " has " + run.ranks() + " ranks, and can have no other number");
    } else if (arguments.has(Option.CHECKPOINT)
        || ProgramOptions.areIn(
            new RunArguments(List.of(new Section(uses, given.jvmOptions(), List.of()))))) {
      throw new UsageException(
          "resume takes no --checkpoint, and no option of a program such as -x or -cp: the checkpoint has those");
    }
    boolean hasAllocation =
        !RuntimeHosts.of(List.of(), null, true, System.getenv())
            .allocation()
            .hosts()
            .machines()
            .isEmpty();
    List<Use> all =
        new ArrayList<>(
            LastingOptions.merge(
                RunArguments.parse(run.options()).sections().getFirst().uses(),
                uses,
                hasAllocation));
    all.add(new Use(Option.RANKS, "-np", List.of(Integer.toString(run.ranks()))));
    all.add(new Use(Option.CHECKPOINT, "--checkpoint", List.of(folder.toString())));
    return RunCommand.run(
        new RunArguments(List.of(new Section(all, List.of(), List.of(run.title())))), true);
  }
}
