package org.hawser.internal.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Counts the threads of a C program, which the JVM knows only once they have called MPI. */
final class NativeThreads {
  private static final Path SELF = Path.of("/proc/self");
  private static final String BLOCKED = "SigBlk:";
  private static final long ALARM_BIT = 1L << (14 - 1);

  private NativeThreads() {}

  static boolean isNativeProgram() {
    return "hawser".equals(System.getProperty("sun.java.launcher"));
  }

  /** Whether there may be more than {@code known}. Never in a Java program. */
  static boolean mayExceed(int known) {
    if (!isNativeProgram()) {
      return false;
    }
    try (DirectoryStream<Path> tasks = Files.newDirectoryStream(SELF.resolve("task"))) {
      String programsName = statusOf(SELF).getFirst();
      int count = 0;
      for (Path task : tasks) {
        // Each of the JVM's own has a name, and blocks the program's signals unless it is Hawser's.
        List<String> status = statusOf(task);
        String name = status.getFirst();
        count +=
            name.equals(programsName) || !(blocksAlarms(status) || name.contains("hawser-"))
                ? 1
                : 0;
      }
      return count > known;
    } catch (IOException | DirectoryIteratorException e) {
      return true;
    }
  }

  private static List<String> statusOf(Path task) throws IOException {
    List<String> lines = Files.readAllLines(task.resolve("status"), StandardCharsets.ISO_8859_1);
    if (lines.isEmpty()) {
      throw new IOException("the thread has ended");
    }
    return lines;
  }

  private static boolean blocksAlarms(List<String> status) {
    for (String line : status) {
      if (line.startsWith(BLOCKED)) {
        String mask = line.substring(BLOCKED.length()).strip();
        return (Long.parseUnsignedLong(mask, 16) & ALARM_BIT) != 0;
      }
    }
    return false;
  }
}
