package org.hawser.internal.cli;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.hawser.internal.job.ProcessLimits;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.program.CCompiler;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.relay.RelayCommand;

/** The {@code hawser} command. Its script passes the {@code hawser.*} system properties. */
public final class Main {
  private static final int FAILED = 1;
  private static final int WRONG_COMMAND_LINE = 2;

  private Main() {}

  public static void main(String[] arguments) {
    ParentWatch.startIfAsked();
    int exitCode;
    try {
      exitCode = run(List.of(arguments));
    } catch (UsageException | InvalidPathException e) {
      complain(String.valueOf(e.getMessage()));
      exitCode = WRONG_COMMAND_LINE;
    } catch (IOException | InterruptedException e) {
      // The message of a subclass is often no more than a file's name.
      complain(e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString());
      exitCode = FAILED;
    }
    System.exit(exitCode);
  }

  private static int run(List<String> words)
      throws UsageException, IOException, InterruptedException {
    if (words.isEmpty()) {
      throw new UsageException("no command; try hawser run -np 2 App.java, or see hawser --help");
    }
    String command = words.getFirst();
    List<String> rest = words.subList(1, words.size());
    if (asksForHelp(command, rest)) {
      printHelp(command);
      return 0;
    }
    switch (command) {
      case "run" -> {
        HeadStart.begin();
        RunArguments arguments = RunArguments.parse(rest);
        if (arguments.has(Option.HELP)) {
          printHelp(command);
        } else if (arguments.has(Option.VERSION)) {
          printVersion();
        } else {
          List<RunArguments.Use> folders =
              arguments.has(Option.DRY_RUN) ? List.of() : arguments.all(Option.CHECKPOINT);
          Path folder = folders.isEmpty() ? null : Values.path(folders.getLast()).toAbsolutePath();
          EarlierBuild earlier = folder == null ? null : EarlierBuild.in(folder);
          return earlier != null ? earlier.run(command, rest) : RunCommand.run(arguments, false);
        }
      }
      case "batch" -> {
        return BatchCommand.run(rest);
      }
      case "resume" -> {
        return ResumeCommand.run(rest);
      }
      case "checkpoint" -> CheckpointCommand.run(rest);
      case "relay" -> RelayCommand.run(rest);
      case "status" -> StatusCommand.run(rest);
      case "info" -> InfoCommand.run(rest);
      case "classpath" -> {
        if (!rest.isEmpty() && !rest.equals(List.of("--mpj"))) {
          throw new UsageException("classpath takes no arguments but --mpj");
        }
        System.out.println(Installation.fromProperties().printedClassPath(!rest.isEmpty()));
      }
      case "--help", "-help", "-h", "help" ->
          printHelp(rest.isEmpty() ? Help.OVERVIEW : rest.getFirst());
      case "completion" -> System.out.print(Completion.script(rest, new Help()));
      case "--version", "-version", "-V", "version" -> printVersion();
      case "cc" -> {
        return CCompiler.run(rest, Installation.fromProperties());
      }
      default -> throw new Help().unknown(command);
    }
    return 0;
  }

  /** Among the words of run or cc, the flag may be meant for the program or the compiler. */
  private static boolean asksForHelp(String command, List<String> rest) {
    boolean passesWordsOn = command.equals("run") || command.equals("cc");
    return (rest.contains("--help") || rest.contains("-h")) && (!passesWordsOn || rest.size() == 1);
  }

  private static void printHelp(String command) throws IOException, UsageException {
    System.out.print(new Help().page(command));
  }

  private static void printVersion() {
    String version = Main.class.getPackage().getImplementationVersion();
    System.out.println("Hawser " + version + " on Java " + Runtime.version());
  }

  static void complain(String text) {
    System.err.println("hawser: " + ProcessLimits.explain(text).stripTrailing());
  }
}
