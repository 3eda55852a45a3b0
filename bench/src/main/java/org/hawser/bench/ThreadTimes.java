package org.hawser.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The processor time of a process's threads, from Linux, which also sees a JVM's own. */
final class ThreadTimes {
  private ThreadTimes() {}

  /** Of the live threads whose names contain {@code word}. */
  static double seconds(long pid, String word) {
    long nanos = 0;
    try (DirectoryStream<Path> threads =
        Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
      for (Path thread : threads) {
        nanos += nanosIfCalled(thread, word);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return nanos / 1e9;
  }

  private static long nanosIfCalled(Path thread, String word) throws IOException {
    try {
      if (!Files.readString(thread.resolve("comm")).contains(word)) {
        return 0;
      }
      String times = Files.readString(thread.resolve("schedstat"));
      return Long.parseLong(times.substring(0, times.indexOf(' ')));
    } catch (IOException e) {
      if (Files.exists(thread)) {
        throw e;
      }
      return 0;
    }
  }
}
