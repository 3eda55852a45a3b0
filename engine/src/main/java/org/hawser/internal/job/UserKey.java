package org.hawser.internal.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;

/**
 * The secret with which different jobs of one user connect. It is {@value #BYTES} random bytes in
 * the file {@code user-key} of the user's cache, which only that user can read.
 */
public final class UserKey {
  public static final int BYTES = 32;

  private UserKey() {}

  /** Where Hawser keeps what belongs to this user. */
  public static Path cacheDirectory() {
    String cache = System.getenv("XDG_CACHE_HOME");
    if (cache != null && !cache.isEmpty()) {
      return Path.of(cache, "hawser");
    }
    String home = System.getenv("HOME");
    return Path.of(home == null ? System.getProperty("user.home") : home, ".cache", "hawser");
  }

  /** Reads the key, and makes it first if need be. */
  public static byte[] load(Path directory) throws IOException {
    Path file = directory.resolve("user-key");
    if (!Files.exists(file)) {
      // If another process is quicker, its key is as good.
      var _ = createPrivately(file, newSecret());
    }
    if (Files.size(file) != BYTES) {
      throw new IOException(file + " is not a key of " + BYTES + " bytes: delete it");
    }
    return Files.readAllBytes(file);
  }

  /** Makes a whole file that only this user can read. Returns false if that name was taken. */
  public static boolean createPrivately(Path file, byte[] content) throws IOException {
    // A temporary file is private from the start, and of several who link one, one wins.
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    Path draft = Files.createTempFile(Files.createDirectories(folder), "key", null);
    try {
      Files.createLink(file, Files.write(draft, content));
      return true;
    } catch (FileAlreadyExistsException lostTheRace) {
      return false;
    } finally {
      Files.delete(draft);
    }
  }

  public static byte[] newSecret() {
    byte[] secret = new byte[BYTES];
    new SecureRandom().nextBytes(secret);
    return secret;
  }
}
