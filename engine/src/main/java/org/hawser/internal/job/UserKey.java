package org.hawser.internal.job;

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
      // A temporary file is private from the start, and of several who link one, one wins.
      Path draft = Files.createTempFile(Files.createDirectories(directory), "user-key", null);
      try {
        Files.createLink(file, Files.write(draft, newSecret()));
      } catch (FileAlreadyExistsException lostTheRace) {
        // Theirs is as good.
      } finally {
        Files.delete(draft);
      }
    }
    if (Files.size(file) != BYTES) {
      throw new IOException(file + " is not a key of " + BYTES + " bytes: delete it");
    }
    return Files.readAllBytes(file);
  }

  public static byte[] newSecret() {
    byte[] secret = new byte[BYTES];
    new SecureRandom().nextBytes(secret);
    return secret;
  }
}
