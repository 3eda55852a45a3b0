package org.hawser.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jars that users get, and a program that is a module itself. */
class ModulesTest {
  @TempDir static Path folder;

  private static String classPath;
  private static List<Path> jars;

  @BeforeAll
  static void findJars() throws Exception {
    classPath = Launch.command(Launch.HAWSER, "classpath").finish().out().strip();
    jars = new ArrayList<>(Stream.of(classPath.split(":")).map(Path::of).toList());
    jars.removeIf(jar -> jar.endsWith("jspecify.jar"));
    jars.add(jars.getFirst().resolveSibling("hawser-capi.jar"));
  }

  @Tag("quick")
  @Test
  void eachIsANamedModuleWithPackagesOfItsOwnAndOnlyTheApiIsExported() {
    List<ModuleDescriptor> modules =
        ModuleFinder.of(jars.toArray(Path[]::new)).findAll().stream()
            .map(ModuleReference::descriptor)
            .toList();
    assertThat(modules)
        .noneMatch(ModuleDescriptor::isAutomatic)
        .map(ModuleDescriptor::name)
        .containsExactlyInAnyOrder(
            "org.hawser", "org.hawser.engine", "org.hawser.launcher", "org.hawser.capi");
    assertThat(modules).flatMap(ModuleDescriptor::packages).doesNotHaveDuplicates();
    assertThat(modules)
        .flatMap(ModuleDescriptor::exports)
        .filteredOn(exports -> !exports.isQualified())
        .map(ModuleDescriptor.Exports::source)
        .containsExactlyInAnyOrder("mpi", "mpjbuf", "org.hawser", "org.hawser.mpi");
  }

  @Tag("quick")
  @Test
  void noClassLeavesASwitchOrARecordsMethodForTheJvmToLink() throws Exception {
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          String content = new String(zip.getInputStream(entry).readAllBytes(), ISO_8859_1);
          assertThat(List.of("ObjectMethods", "SwitchBootstraps"))
              .as(entry.getName())
              .noneMatch(name -> content.contains("java/lang/runtime/" + name));
        }
      }
    }
  }

  @Test
  void aModuleRunsUnderTheLauncherAndWithout() throws Exception {
    Path sources = Files.createDirectories(folder.resolve("app"));
    Path info =
        Files.writeString(folder.resolve("module-info.java"), "module app {requires org.hawser;}");
    Path main =
        Files.writeString(
            sources.resolve("Sum.java"),
            """
            package app;
            import mpi.MPI;
            public class Sum {
              public static void main(String[] args) {
                MPI.Init(args);
                int[] sum = {1};
                MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
                IO.println(sum[0] + " in " + MPI.class.getModule().getName());
                MPI.Finalize();
              }
            }
            """);
    String classes = folder.resolve("classes").toString();
    String[] words = {"-Werror", "-p", classPath, "-d", classes, info.toString(), main.toString()};
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, words))
        .isZero();

    for (String options : List.of("-np 2 --replicas 2", "-np 2 --trace trace.json")) {
      Launch job = Launch.run(options).with("java", "-p", classes, "-m", "app/app.Sum").in(folder);
      assertThat(job.finish().clean().lines())
          .containsExactly("2 in org.hawser", "2 in org.hawser");
    }
    assertThat(folder.resolve("trace.json")).content().contains("allReduce");

    Launch plain =
        Launch.command(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-Dhawser.np=2",
            "-p",
            classPath + ":" + classes,
            "-m",
            "app/app.Sum");
    assertThat(plain.finish().clean().lines())
        .containsExactly("2 in org.hawser", "2 in org.hawser");
  }
}
