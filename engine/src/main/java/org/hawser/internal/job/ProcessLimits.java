package org.hawser.internal.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** The limits that {@code ulimit} or a scheduler has set for this process. */
public final class ProcessLimits {
  public static final long NONE = Long.MAX_VALUE;

  private ProcessLimits() {}

  public static long addressSpaceBytes() {
    return read("Max address space");
  }

  public static long fileBytes() {
    return read("Max file size");
  }

  /** {@link #NONE} also if the system does not tell. */
  private static long read(String name) {
    try (InputStream in = new FileInputStream("/proc/self/limits")) {
      String text = new String(in.readAllBytes(), ISO_8859_1);
      int start = text.indexOf(name) + name.length();
      String value = text.substring(start).stripLeading();
      return Character.isDigit(value.charAt(0))
          ? Long.parseLong(value.substring(0, value.indexOf(' ')))
          : NONE;
    } catch (IOException | NumberFormatException e) {
      return NONE;
    }
  }

  /** If an error's {@code text} shows that a limit is to blame, one line that names it. */
  public static String explain(String text) {
    String line = text.lines().findFirst().orElse("").strip();
    if (line.contains("(ulimit -")) {
      return text;
    } else if (line.contains("Too many open files") || line.contains("error: 24 (")) {
      return "%s; raise the limit of %s (ulimit -n)"
          .formatted(plain(line, "too many open files"), read("Max open files"));
    } else if (line.contains("File too large") && fileBytes() != NONE) {
      return "%s; raise the limit of %s KiB (ulimit -f)"
          .formatted(plain(line, "a file is too large"), fileBytes() >> 10);
    }
    return text;
  }

  /** Puts the {@code cause} in place of the JDK's own words. */
  private static String plain(String line, String cause) {
    return line.replaceFirst("(^|(?<=: ))(java\\.|Cannot run program).*", cause);
  }
}
