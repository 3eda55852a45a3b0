package org.hawser.internal.runtime.host;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hawser.internal.runtime.cache.Cache;
import org.hawser.internal.transport.shm.Descriptors;
import org.hawser.internal.wire.ControlMessage;

/** A job's private directory and its shared memory. No other user can open either. */
final class JobFiles implements Closeable {
  private final HostServices services;
  private final Path directory;
  private final String name;
  private final Set<Path> memoryNames = new HashSet<>();
  private final Map<String, FileChannel> memories = new HashMap<>();

  /** Only chooses the names, which the janitor already knows by their start. */
  JobFiles(HostServices services, String name) {
    this.services = services;
    directory = HostServices.pathOf(services.temporary(), name);
    this.name = name;
  }

  Path directory() {
    return directory;
  }

  Path socket() {
    return directory.resolve("control");
  }

  void createDirectory() throws IOException {
    services.createJobDirectory(directory);
  }

  /** A folder for another MPI's shared memory. */
  Path createMemoryDirectory() throws IOException {
    return HostServices.createPrivate(memoryPath("segments"));
  }

  private Path memoryPath(String purpose) {
    Path path =
        Files.isWritable(HostServices.MEMORY)
            ? HostServices.pathOf(HostServices.MEMORY, name + "." + purpose)
            : directory.resolve(purpose);
    memoryNames.add(path);
    return path;
  }

  /**
   * Returns the paths by which a process opens a new file of shared memory. Without a name, the
   * memory goes when its last user does, however that happens, but a process in a user namespace of
   * its own cannot open it. So if it {@code keepsName}, the name is the first of two paths.
   */
  List<Path> createMemory(String purpose, boolean keepsName) throws IOException {
    Path file = memoryPath(purpose);
    memories.put(
        purpose,
        FileChannel.open(
            file, Set.of(CREATE_NEW, READ, WRITE), asFileAttribute(fromString("rw-------"))));
    Path descriptor = Descriptors.of(file);
    if (descriptor == null) {
      return List.of(file);
    } else if (keepsName) {
      return List.of(file, descriptor);
    }
    Files.delete(file);
    return List.of(descriptor);
  }

  /** Lets go of what {@link #createMemory} has made for that purpose. Those who map it keep it. */
  void dropMemory(String purpose) throws IOException {
    FileChannel memory = memories.remove(purpose);
    if (memory != null) {
      memory.close();
      Path file = memoryPath(purpose);
      memoryNames.remove(file);
      Files.deleteIfExists(file);
    }
  }

  private void deleteFabricFiles() {
    String prefix = directory.getFileName() + ControlMessage.FABRIC_FILE_INFIX;
    File[] files = HostServices.MEMORY.toFile().listFiles((_, file) -> file.startsWith(prefix));
    for (File file : requireNonNullElse(files, new File[0])) {
      var _ = file.delete();
    }
  }

  @Override
  public void close() throws IOException {
    for (FileChannel memory : memories.values()) {
      memory.close();
    }
    for (Path memory : memoryNames) {
      Cache.delete(memory);
    }
    deleteFabricFiles();
    File[] contents = directory.toFile().listFiles();
    boolean isEmpty = contents != null;
    for (File file : requireNonNullElse(contents, new File[0])) {
      isEmpty &= Cache.delete(file.toPath());
    }
    if (!isEmpty || !services.keepAsSpare(directory)) {
      Cache.delete(directory);
    }
  }
}
