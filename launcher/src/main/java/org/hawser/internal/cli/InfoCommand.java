package org.hawser.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.program.CCompiler;
import org.hawser.internal.runtime.program.FabricSurvey;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.program.TwinLibrary;

/** {@code hawser info}: what this host offers a job. What it lacks is no error. */
final class InfoCommand {
  /** The kernel has this file only with {@code CONFIG_CHECKPOINT_RESTORE}. */
  private static final Path SIGN_OF_RESTORING = Path.of("/proc/sys/kernel/ns_last_pid");

  private static final String USUAL_LINKS = "shared memory, tcp";

  private interface Probe {
    String answer() throws IOException;
  }

  private InfoCommand() {}

  static void run(List<String> words) throws UsageException {
    if (!words.isEmpty()) {
      throw new UsageException("info takes no arguments");
    }
    Installation installation = Installation.fromProperties();
    print("Hawser", String.valueOf(InfoCommand.class.getPackage().getImplementationVersion()));
    print("JDK", Runtime.version() + " in " + installation.jdk());
    print("C compiler", "none", CCompiler::version);
    printLinks();
    print(
        "Replicas",
        "no",
        () -> {
          Path _ = TwinLibrary.of(installation);
          return "yes";
        });
    print(
        "Copying processes",
        "no",
        () -> {
          Path _ = TwinLibrary.restorerOf(installation);
          return Files.exists(SIGN_OF_RESTORING)
              ? "yes, for replacements and checkpoints"
              : "no: the kernel lacks CONFIG_CHECKPOINT_RESTORE";
        });
  }

  private static void printLinks() {
    try {
      FabricSurvey fabric = FabricSurvey.take();
      List<String> hardware = fabric.hardware();
      List<String> software = fabric.software();
      print("Links", USUAL_LINKS + (hardware.isEmpty() && software.isEmpty() ? "" : ", ofi"));
      print("libfabric", fabric.version());
      print("Hardware providers", hardware.isEmpty() ? "none" : String.join(", ", hardware));
      print("Software providers", software.isEmpty() ? "none" : String.join(", ", software));
    } catch (IOException e) {
      print("Links", USUAL_LINKS);
      print("libfabric", "none: " + e.getMessage());
    }
  }

  private static void print(String subject, String refusal, Probe probe) {
    try {
      print(subject, probe.answer());
    } catch (IOException e) {
      print(subject, refusal + ": " + e.getMessage());
    }
  }

  private static void print(String subject, String answer) {
    System.out.printf("%-20s %s%n", subject + ":", answer);
  }
}
