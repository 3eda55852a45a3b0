package org.hawser.internal.launcher.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hawser.internal.launcher.pmi.PmixDaemon;
import org.hawser.internal.launcher.program.Installation;
import org.jspecify.annotations.Nullable;

/**
 * What the jobs of one runtime share on one machine, because it is slow to start: a janitor, and a
 * PMIx server once one is needed. Thread-safe. Closing it leaves nothing behind.
 */
public final class Station implements Closeable {
  static final Path MEMORY = Path.of("/dev/shm");

  /** macOS allows a socket's path 104 bytes and Linux 108, of which a job's names take 56. */
  private static final int MAX_FOLDER_BYTES = 46;

  private final Installation installation;
  private final Path temporary = temporaryFolder();
  private final DataInputStream random;
  private final String id;
  private @Nullable Janitor janitor;
  private @Nullable PmixDaemon pmix;

  public Station(Installation installation) throws IOException {
    this.installation = installation;
    // SecureRandom reads the same device, after loading its providers.
    random = new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/urandom"), 512));
    id = Long.toHexString(random.readLong() | Long.MIN_VALUE);
  }

  public static Path temporaryFolder() {
    String preferred = System.getenv("TMPDIR");
    boolean usable =
        preferred != null
            && preferred.startsWith("/")
            && preferred.getBytes(UTF_8).length <= MAX_FOLDER_BYTES
            && Files.isDirectory(Path.of(preferred))
            && Files.isWritable(Path.of(preferred));
    return Path.of(usable ? preferred : "/tmp");
  }

  public Installation installation() {
    return installation;
  }

  public Path temporary() {
    return temporary;
  }

  /** One that nobody can guess. */
  public long randomLong() {
    synchronized (random) {
      try {
        return random.readLong();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** A new name for files and marks, which the janitor knows by its start. */
  String newName() {
    return id + Long.toHexString(randomLong() | Long.MIN_VALUE);
  }

  static Path pathOf(Path folder, String name) {
    return folder.resolve("hawser-" + name);
  }

  static Path createPrivate(Path directory) throws IOException {
    return Files.createDirectory(directory, asFileAttribute(fromString("rwx------")));
  }

  synchronized Janitor janitor() throws IOException {
    if (janitor == null || !janitor.isAlive()) {
      janitor = new Janitor(id, List.of(pathOf(temporary, id), pathOf(MEMORY, id)));
    }
    return janitor;
  }

  synchronized PmixDaemon pmix() throws IOException {
    if (pmix == null || !pmix.isAlive()) {
      closePmix();
      pmix = PmixDaemon.start(installation, createPrivate(pathOf(temporary, newName())));
    }
    return pmix;
  }

  private void closePmix() {
    if (pmix != null) {
      pmix.close();
      pmix = null;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closePmix();
    if (janitor != null) {
      janitor.close();
    }
    random.close();
  }
}
