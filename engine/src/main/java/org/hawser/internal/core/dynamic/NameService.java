package org.hawser.internal.core.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Published port names, one file each in a directory that a user's jobs share. Publishing replaces
 * what is there, so that a killed server's name does not stand in its successor's way.
 */
public final class NameService {
  private final Engine engine;
  private final Path directory;

  public NameService(Engine engine, Path directory) {
    this.engine = engine;
    this.directory = directory;
  }

  public void publish(@Nullable String service, @Nullable String port) {
    String name = textOf(port);
    Path file = fileOf(service);
    SharedOutcome.onLeader(
        engine,
        () -> {
          try {
            Path draft = Files.createTempFile(Files.createDirectories(directory), "draft", null);
            Files.move(Files.writeString(draft, name), file, StandardCopyOption.ATOMIC_MOVE);
          } catch (IOException e) {
            throw new MpiError(ErrorClass.SERVICE, "cannot publish \"" + service + "\": " + e, e);
          }
        });
  }

  public void unpublish(@Nullable String service, @Nullable String port) {
    if (!read(service, ErrorClass.SERVICE).equals(textOf(port))) {
      throw new MpiError(ErrorClass.SERVICE, "\"" + service + "\" is published for another port");
    }
    SharedOutcome.onLeader(
        engine,
        () -> {
          try {
            Files.deleteIfExists(fileOf(service)); // A leader that has died may have got this far.
          } catch (IOException e) {
            throw new MpiError(ErrorClass.SERVICE, "cannot unpublish \"" + service + "\": " + e, e);
          }
        });
  }

  public String lookUp(@Nullable String service) {
    return read(service, ErrorClass.NAME);
  }

  private String read(@Nullable String service, ErrorClass failure) {
    return SharedOutcome.ofLeader(
        engine,
        () -> {
          try {
            return Files.readString(fileOf(service));
          } catch (NoSuchFileException e) {
            throw new MpiError(failure, "no service \"" + service + "\" is published", e);
          } catch (IOException e) {
            throw new MpiError(failure, "cannot look up \"" + service + "\": " + e, e);
          }
        });
  }

  /** Programs pass names on in arrays of a fixed size, padding and all. */
  private static String textOf(@Nullable String port) {
    if (port == null) {
      throw new MpiError(ErrorClass.PORT, "the port's name is null");
    }
    return port.trim();
  }

  private Path fileOf(@Nullable String service) {
    if (service == null) {
      throw new MpiError(ErrorClass.ARG, "the service name is null");
    }
    return directory.resolve(UUID.nameUUIDFromBytes(service.getBytes(UTF_8)).toString());
  }
}
