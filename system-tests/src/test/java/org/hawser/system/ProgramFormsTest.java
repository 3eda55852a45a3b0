package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way to name a program. */
class ProgramFormsTest {
  @TempDir static Path built;
  @TempDir Path folder;

  @BeforeAll
  static void buildAnApplicationAndItsLibrary() throws Exception {
    write(
        built.resolve("src/my/App.java"),
        """
        package my;
        public class App {
          public static void main(String[] args) throws Exception {
            mpi.MPI.Init(args);
            int size = mpi.MPI.COMM_WORLD.getSize();
            System.out.println(lib.Words.of(size) + System.getProperty("p") + args[0]);
            mpi.MPI.Finalize();
          }
        }
        """);
    write(
        built.resolve("src/lib/Words.java"),
        "package lib; public class Words { public static String of(int n) { return n + \"!\"; } }");
    String hawser = Launch.command(Launch.HAWSER, "classpath").finish().clean().out().strip();
    String classes = built + "/classes";
    String source = built + "/src";
    tool("javac", "-cp", hawser, "-d", classes, "-sourcepath", source, source + "/my/App.java");
    write(built.resolve("manifest"), "Main-Class: my.App\nClass-Path: lib.jar\n");
    tool("jar", "cfm", built + "/app.jar", built + "/manifest", "-C", classes, "my");
    tool("jar", "cf", built + "/lib.jar", "-C", classes, "lib");
    write(built.resolve("options"), "# A comment\n-Dp=\"v\"\n-cp classes\n");
    write(built.resolve("wrapper"), "#!/bin/sh\njava -Dp=v my.App \"$@\"\n");
    assertThat(built.resolve("wrapper").toFile().setExecutable(true)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Dp=v src/my/App.java",
        "-Dp=v app.jar",
        "-Dp=v -cp classes my.App",
        "-Dp=v -wdir classes my.App",
        "java -Dp=v -cp * my.App",
        "java -Dp=v --add-opens java.base/java.lang=ALL-UNNAMED -jar app.jar",
        "java -Dp=v -XX:+UseZGC -Xmx24m src/my/App.java",
        "java -Dp=v -Xmx40g -jar app.jar",
        "java @options my.App",
        "-cp classes ./wrapper"
      })
  void runsAsOneJob(String program) throws Exception {
    Result result = run("-np 2 " + program + " x").in(built).finish();
    assertThat(result.clean().lines()).containsExactly("2!vx", "2!vx");
  }

  @Test
  void aSourceIsCompiledOnceAndAgainWhenASiblingChanges() throws Exception {
    write(folder.resolve("App.java"), "void main() { IO.println(Sibling.WORD); }");
    write(folder.resolve("Sibling.java"), "class Sibling { static final String WORD = \"one\"; }");
    assertThat(run("-np 2 App.java").finish().clean().lines()).containsExactly("one", "one");
    List<Object> compiled = cachedJars();
    assertThat(compiled).hasSize(1);

    assertThat(run("-np 1 App.java").finish().clean().lines()).containsExactly("one");
    assertThat(cachedJars()).isEqualTo(compiled);

    write(folder.resolve("Sibling.java"), "class Sibling { static final String WORD = \"two\"; }");
    assertThat(run("-np 1 App.java").finish().clean().lines()).containsExactly("two");
    assertThat(folder).isDirectoryNotContaining("glob:**.class");
  }

  @Test
  void aSourceRunsWithoutACache() throws Exception {
    write(folder.resolve("App.java"), "void main() { IO.println(1); }");
    Result result = run("-np 1 App.java").environment("XDG_CACHE_HOME", "/dev/null").finish();
    assertThat(result.clean().lines()).containsExactly("1");
  }

  @Test
  void aCompileErrorIsShownOnce() throws Exception {
    write(folder.resolve("App.java"), "void main() { int n = \"text\"; }");
    Result result = run("-np 4 App.java").finish().exited(2);
    assertThat(result.err()).containsOnlyOnce("App.java:1: error: incompatible types");
  }

  @Test
  void aJarWithoutAMainClassSaysWhatToDo() throws Exception {
    assertThat(run("-np 2 lib.jar").in(built).finish().complaint(2)).contains("Main-Class", "-cp");
  }

  @Test
  void theJvmLogsToStandardErrorUnlessTheUserSaysOtherwise() throws Exception {
    write(folder.resolve("App.java"), "void main() { IO.println(1); }");
    Result warned = run("-np 1 -Xmx32m -Xmn64m App.java").finish().exited(0);
    assertThat(warned.lines()).containsExactly("1");
    assertThat(warned.err()).contains("[warning]");
    Result asked = run("-np 1 -Xlog:gc -XX:+UseParallelGC App.java").finish().clean();
    assertThat(asked.out()).contains("Using Parallel");
    Launch inherited =
        run("-np 1 -Xlog:gc App.java").environment("JDK_JAVA_OPTIONS", "-XX:+UseG1GC");
    assertThat(inherited.finish().exited(0).out()).contains("Using G1");
  }

  @Test
  void hawsersClassesComeFromTheAheadOfTimeCacheAndTheUsersDoNot() throws Exception {
    Result result = run("-np 1 -Xlog:class+load app.jar x").in(built).finish().clean();
    assertThat(result.out())
        .contains("mpi.MPI source: shared objects file")
        .contains("my.App source: file:");
  }

  private Launch run(String options) {
    return Launch.run(options).in(folder).environment("XDG_CACHE_HOME", folder.resolve("cache"));
  }

  /** Their identities on disk, which change when one is written again. */
  private List<Object> cachedJars() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("cache/hawser/programs"))) {
      List<Object> identities = new ArrayList<>();
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).toList()) {
        identities.add(Files.getAttribute(jar, "fileKey"));
      }
      return identities;
    }
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
