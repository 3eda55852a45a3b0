package org.hawser.internal.runtime.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.job.UserKey;
import org.hawser.internal.runtime.cache.Cache;
import org.hawser.internal.runtime.pmi.PmixDaemon;
import org.hawser.internal.runtime.program.Installation;
import org.jspecify.annotations.Nullable;

/**
 * What the jobs of one runtime share on one machine, because it is slow to start: threads, a
 * janitor, and a PMIx server once one is needed. Thread-safe. Closing it leaves nothing behind.
 */
public final class HostServices implements Closeable {
  static final Path MEMORY = Path.of("/dev/shm");

  /** macOS allows a socket's path 104 bytes and Linux 108, of which a job's names take 56. */
  private static final int MAX_FOLDER_BYTES = 46;

  private static final int MAX_SPARE_DIRECTORIES = 8;
  private static final long IDLE_WORKER_MILLIS = 200;

  private final Installation installation;
  private final Path temporary = temporaryFolder();
  private final CopyStyles copyStyles;
  private final DataInputStream random;
  private final String id;
  private final Queue<Path> spareDirectories = new ArrayBlockingQueue<>(MAX_SPARE_DIRECTORIES);
  private final ExecutorService workers =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_WORKER_MILLIS,
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().daemon().name("hawser-worker").factory());
  private final Thread renewer =
      Thread.ofPlatform().daemon().name("hawser-cache").unstarted(Cache::renewHolds);
  private final SignalWitness witness = new SignalWitness();
  private @Nullable Janitor janitor;
  private @Nullable PmixDaemon pmix;

  public HostServices(Installation installation) throws IOException {
    this.installation = installation;
    copyStyles = new CopyStyles(installation);
    // SecureRandom reads the same device, after loading its providers.
    random = new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/urandom"), 512));
    id = Long.toHexString(random.readLong() | Long.MIN_VALUE);
    renewer.start();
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

  /** Whoever passes this process's signals on must start it. */
  public SignalWitness witness() {
    return witness;
  }

  CopyStyles copyStyles() {
    return copyStyles;
  }

  public Path temporary() {
    return temporary;
  }

  /** Gives every task a thread at once: one that has just come free, if there is one. */
  public Executor workers() {
    return workers;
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

  /** A key that nobody can guess. */
  public byte[] newSecret() {
    ByteBuffer secret = ByteBuffer.allocate(UserKey.BYTES);
    while (secret.hasRemaining()) {
      secret.putLong(randomLong());
    }
    return secret.array();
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

  /**
   * To remove a folder from a disk can take as long as all else in a short job, so some are kept.
   */
  void createJobDirectory(Path directory) throws IOException {
    Path spare = spareDirectories.poll();
    if (spare == null || !spare.toFile().renameTo(directory.toFile())) {
      createPrivate(directory);
    }
  }

  /** Says whether the empty {@code directory} was taken over. */
  boolean keepAsSpare(Path directory) {
    return spareDirectories.offer(directory);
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
    workers.shutdown();
    renewer.interrupt();
    witness.close();
    closePmix();
    for (Path spare = spareDirectories.poll(); spare != null; spare = spareDirectories.poll()) {
      var _ = spare.toFile().delete();
    }
    if (janitor != null) {
      janitor.close();
    }
    random.close();
  }
}
