package org.hawser.internal.runtime.shipping;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.program.UserEnvironment;

/** The launcher's side: works out what a job's programs consist of, and reads it out. */
public final class ClassSender {
  /** Takes the next bytes of one of an item's files. */
  public interface Sink {
    void accept(String name, byte[] bytes) throws IOException;
  }

  private static final int PIECE_BYTES = 256 << 10;

  private final List<ClassPathItem> items = new ArrayList<>();
  private final List<Contents> contents = new ArrayList<>();
  private final Set<Path> examined = new HashSet<>();
  private final Path library;
  private final ShippedPrograms shipped;

  public ClassSender(List<Program> programsByRank, Installation installation) throws IOException {
    library = installation.library();
    List<Program> programs = new ArrayList<>();
    List<List<LocalOnlyFile>> unsent = new ArrayList<>();
    int[] programByRank = new int[programsByRank.size()];
    for (int rank = 0; rank < programByRank.length; rank++) {
      if (rank == 0 || !programsByRank.get(rank).equals(programsByRank.get(rank - 1))) {
        programs.add(pack(programsByRank.get(rank)));
        unsent.add(LocalOnlyFile.of(programsByRank.get(rank), installation.jdk()));
      }
      programByRank[rank] = programs.size() - 1;
    }
    Path here = Path.of("").toAbsolutePath();
    shipped =
        new ShippedPrograms(
            programs, programByRank, items, unsent, library, installation.jdk(), here);
  }

  /** It differs if any of the programs' own classes does. */
  public String digest() {
    return String.join(" ", contents.stream().map(Contents::digest).toList());
  }

  public ShippedPrograms shipped() {
    return shipped;
  }

  private Program pack(Program program) throws IOException {
    Set<Path> classPath = new LinkedHashSet<>();
    for (Path entry : program.classPath()) {
      add(entry, program, classPath);
    }
    Map<String, String> environment = UserEnvironment.portable();
    environment.putAll(program.environment());
    return new Program(program.command(), program.isJvm(), environment, program.directory())
        .withClassPath(List.copyOf(classPath));
  }

  /** A jar that has moved no longer finds its companions, so they join the class path. */
  private void add(Path entry, Program program, Set<Path> classPath) throws IOException {
    if (!classPath.add(entry) || entry.startsWith(library)) {
      return;
    }
    List<Path> companions = companionsOf(entry);
    // The working directory is on the class path by default, and holds the job's data too.
    boolean isWorkplace = entry.normalize().equals(program.directory().normalize());
    if ((program.isJvm() || !isWorkplace) && examined.add(entry)) {
      Contents found = Contents.of(entry, isWorkplace);
      if (found != null) {
        items.add(new ClassPathItem(entry, found.digest(), isWorkplace, companions));
        contents.add(found);
      }
    }
    for (Path companion : companions) {
      add(companion, program, classPath);
    }
  }

  private static List<Path> companionsOf(Path entry) {
    List<Path> companions = new ArrayList<>();
    try (JarFile jar = new JarFile(entry.toFile(), false)) {
      Manifest manifest = jar.getManifest();
      String list =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      if (list != null && !list.isBlank()) {
        for (String address : list.strip().split(" +", -1)) {
          companions.add(Path.of(entry.toRealPath().toUri().resolve(address)));
        }
      }
    } catch (IOException | IllegalArgumentException | FileSystemNotFoundException e) {
      // It is a folder, or the JVM will make nothing of it either.
    }
    return companions;
  }

  /** Reads out the item at that index of the shipment. Every file gives at least one piece. */
  public void read(int item, Sink sink) throws IOException {
    for (String name : contents.get(item).names()) {
      try (InputStream in = Files.newInputStream(items.get(item).path().resolve(name))) {
        byte[] piece;
        do {
          piece = in.readNBytes(PIECE_BYTES);
          sink.accept(name, piece);
        } while (piece.length == PIECE_BYTES);
      }
    }
  }
}
