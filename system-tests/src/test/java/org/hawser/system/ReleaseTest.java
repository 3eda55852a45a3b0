package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What users compiled or stored with the last release still works. */
class ReleaseTest {
  private static final Path RELEASE = Launch.CHECKOUT.resolve("system-tests/src/test/release");
  private static final Path PROGRAMS = RELEASE.resolve("programs.jar");

  @TempDir Path folder;

  @Tag("quick")
  @Test
  void thePublicApiHasNoChangeThatBreaksASourceOrAClass() throws Exception {
    String classPath = Launch.command(Launch.HAWSER, "classpath").finish().out().strip();
    List<String> jars = List.of(classPath.split(":"));
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.getClassPathEntries().addAll(jars);
    options.setNoAnnotations(true);
    List<JApiClass> types =
        new JarArchiveComparator(options)
            .compare(
                new JApiCmpArchive(RELEASE.resolve("api.jar").toFile(), "released"),
                new JApiCmpArchive(new File(jars.getFirst()), "now"));

    List<String> breaks = new ArrayList<>();
    for (JApiClass type : types) {
      if (type.getOldClass().isEmpty()) {
        continue;
      }
      Stream.of(List.of(type), type.getConstructors(), type.getMethods(), type.getFields())
          .<JApiCompatibility>flatMap(List::stream)
          .forEach(part ->
              part.getCompatibilityChanges().stream()
                  .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                  .forEach(change -> breaks.add(change.getType() + ": " + part)));
      // The compiler copies a constant into the program's classes.
      for (var field : type.getFields()) {
        Object before = field.getOldFieldOptional().map(old -> old.getConstantValue()).orElse(null);
        Object now = field.getNewFieldOptional().map(it -> it.getConstantValue()).orElse(null);
        if (before != null && !before.equals(now)) {
          breaks.add("the constant has changed: " + field);
        }
      }
    }
    assertThat(types)
        .filteredOn(type -> type.getOldClass().isPresent() && type.getNewClass().isPresent())
        .extracting(JApiClass::getFullyQualifiedName)
        .contains("mpi.Intracomm", "mpi.Cartcomm", "mpjbuf.Buffer", "org.hawser.ProcessGroup");
    assertThat(breaks).isEmpty();
  }

  @Test
  void itsChecksOfBothDialectsPassWithoutBeingCompiledAgain() throws Exception {
    Path assertions =
        Path.of(Assertions.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Launch checks =
        Launch.run("-np 3")
            .with("-cp", PROGRAMS + ":" + assertions, "org.hawser.system.api.Checks");
    assertThat(checks.finish().clean().lines()).endsWith("wrongRanksTagsAndCountsAreRefused");
  }

  @Test
  void itsProgramThatStartsJobsRunsWithoutBeingCompiledAgain() throws Exception {
    assertThat(Launch.run("-np 1").with("-cp", PROGRAMS, "Sweep", 1000).finish().clean().lines())
        .containsExactly(ThreeHosts.HEAT_RESULT);
  }

  @Test
  void aRelayServesWithItsKeyFile() throws Exception {
    Path key = Files.copy(RELEASE.resolve("relay.key"), folder.resolve("relay.key"));
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
    try (RunningJob relay =
        Launch.command(Launch.HAWSER, "relay", "--key", key, "--port", 0, "--interfaces", "lo")
            .start()) {
      relay.awaitLines(1);
      assertThat(relay.out()).endsWith("with the key in " + key + "\n");
    }
    assertThat(key).hasSameBinaryContentAs(RELEASE.resolve("relay.key"));
  }

  @Test
  void tracesAndEventLogsHaveAllThatItsHad() throws Exception {
    Launch.run("-np 2 --replicas 2 --host localhost --trace trace.json --events events.jsonl")
        .with("-cp", PROGRAMS, "TaskFarm", 1000)
        .in(folder)
        .finish()
        .clean();
    for (String name : List.of("trace.json", "events.jsonl")) {
      assertThat(vocabulary(folder.resolve(name))).containsAll(vocabulary(RELEASE.resolve(name)));
    }
  }

  /** The keys of a JSON file, with their values where those say what kind of thing it is. */
  private static Set<String> vocabulary(Path json) throws Exception {
    return Pattern.compile("\"(ph|cat|event|format|hawserTraceFormat)\":[^,}]+|\"\\w+\":")
        .matcher(Files.readString(json))
        .results()
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }
}
