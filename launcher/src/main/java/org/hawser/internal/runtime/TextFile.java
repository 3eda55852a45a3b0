package org.hawser.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the small files that users write. */
public final class TextFile {
  public static final int MAX_BYTES = 4 << 20;

  private TextFile() {}

  /** {@code kind} is for messages. */
  public static String read(Path file, String kind) throws UsageException {
    return decode(file.toString(), bytesOf(file, kind), kind);
  }

  /** At most one byte more than the limit. */
  public static byte[] bytesOf(Path file, String kind) throws UsageException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      String cause =
          switch (e) {
            case NoSuchFileException _ -> "no such file";
            case AccessDeniedException _ -> "permission denied";
            default -> e.getMessage();
          };
      throw new UsageException("cannot read the " + kind + " " + file + ": " + cause, e);
    }
  }

  /** It is lenient, so that a comment may be in any encoding. */
  public static String decode(String file, byte[] content, String kind) throws UsageException {
    if (content.length > MAX_BYTES) {
      throw new UsageException(
          "the " + kind + " " + file + " is larger than " + (MAX_BYTES >> 20) + " MiB");
    }
    return new String(content, UTF_8);
  }
}
