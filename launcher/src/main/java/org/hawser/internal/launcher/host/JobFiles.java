package org.hawser.internal.launcher.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.hawser.internal.link.Descriptors;
import org.jspecify.annotations.Nullable;

/** A job's private directory and its shared memory. No other user can open either. */
final class JobFiles implements Closeable {
  /** macOS allows a socket's path 104 bytes and Linux 108, with the closing zero. */
  private static final int MAX_SOCKET_PATH_BYTES = 100;

  private static final String SOCKET = "control";

  private final Path directory;
  private final Path inMemory;
  private @Nullable FileChannel memory;

  /** Only chooses the names, so that a janitor can know them before they exist. */
  JobFiles(String jobId) {
    String name = "hawser-" + jobId;
    String preferred = System.getenv("TMPDIR");
    boolean usable =
        preferred != null
            && preferred.startsWith("/")
            && Files.isDirectory(Path.of(preferred))
            && Files.isWritable(Path.of(preferred))
            && Path.of(preferred, name, SOCKET).toString().getBytes(UTF_8).length
                <= MAX_SOCKET_PATH_BYTES;
    directory = Path.of(usable ? preferred : "/tmp", name);
    inMemory = Path.of("/dev/shm", name + ".memory");
  }

  List<Path> names() {
    return List.of(directory, inMemory);
  }

  Path directory() {
    return directory;
  }

  Path socket() {
    return directory.resolve(SOCKET);
  }

  /** Creates the files, and returns the path by which a process opens the shared memory. */
  Path create() throws IOException {
    Files.createDirectory(directory, asFileAttribute(fromString("rwx------")));
    Path onDisk = directory.resolve("memory");
    Path file = Files.isWritable(Path.of("/dev/shm")) ? inMemory : onDisk;
    memory =
        FileChannel.open(
            file, Set.of(CREATE_NEW, READ, WRITE), asFileAttribute(fromString("rw-------")));
    Path descriptor = Descriptors.of(file);
    if (descriptor == null) {
      return file;
    }
    // Without a name, the memory goes when its last user does, however that happens.
    Files.delete(file);
    return descriptor;
  }

  @Override
  public void close() throws IOException {
    if (memory != null) {
      memory.close();
    }
    for (Path file : List.of(inMemory, socket(), directory.resolve("memory"), directory)) {
      Files.deleteIfExists(file);
    }
  }
}
