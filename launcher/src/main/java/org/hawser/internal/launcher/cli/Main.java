package org.hawser.internal.launcher.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.util.List;
import org.hawser.internal.launcher.program.CCompiler;
import org.hawser.internal.launcher.program.Installation;
import org.hawser.internal.launcher.program.UsageException;
import org.hawser.internal.launcher.relay.RelayCommand;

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
    switch (command) {
      case "run" -> {
        RunArguments arguments = RunArguments.parse(rest);
        if (arguments.has(Option.HELP)) {
          printHelp();
        } else if (arguments.has(Option.VERSION)) {
          printVersion();
        } else {
          return RunCommand.run(arguments, rest);
        }
      }
      case "batch" -> {
        if (!rest.contains("--help") && !rest.contains("-h")) {
          return BatchCommand.run(rest);
        }
        printHelp();
      }
      case "relay" -> RelayCommand.run(rest);
      case "status" -> StatusCommand.run(rest);
      case "classpath" -> {
        if (!rest.isEmpty() && !rest.equals(List.of("--mpj"))) {
          throw new UsageException("classpath takes no arguments but --mpj");
        }
        System.out.println(
            rest.isEmpty()
                ? Installation.fromProperties().classPath()
                : Installation.fromProperties().mpjClassPath());
      }
      case "--help", "-help", "-h", "help" -> printHelp();
      case "--version", "-version", "-V", "version" -> printVersion();
      case "cc" -> {
        return CCompiler.run(rest, Installation.fromProperties());
      }
      default -> throw new UsageException("unknown command " + command + "; see hawser --help");
    }
    return 0;
  }

  private static void printHelp() throws IOException {
    try (InputStream help = requireNonNull(Main.class.getResourceAsStream("help.txt"))) {
      help.transferTo(System.out);
    }
    System.out.flush();
  }

  private static void printVersion() {
    String version = Main.class.getPackage().getImplementationVersion();
    System.out.println("Hawser " + version + " on Java " + Runtime.version());
  }

  static void complain(String text) {
    System.err.println("hawser: " + text.stripTrailing());
  }
}
