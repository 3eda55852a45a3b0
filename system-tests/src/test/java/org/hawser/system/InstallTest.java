package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the README in a fresh clone, and then uses what that has made in other ways. */
class InstallTest {
  private static final String MAIN_JOB = "run -np 4 --replicas 2 ";
  private static final String VERSION = System.getProperty("hawser.version");
  private static final List<Result> steps = new ArrayList<>();

  @TempDir static Path folder;

  private static Path origin;
  private static Path clone;
  private static Newcomer reader;

  @BeforeAll
  static void followTheReadme() throws Exception {
    assertThat(folder.toFile().setExecutable(true, false)).isTrue();
    reader = Newcomer.sameUser(folder.resolve("reader"));
    origin = folder.resolve("origin.git");
    // The files as they are now, committed or not.
    reader
        .shell(
            """
            git init --quiet --bare "$GIT_DIR"
            git --work-tree . add --all
            git --work-tree . -c user.name=test -c user.email= commit --quiet --message now
            """)
        .environment("GIT_DIR", origin)
        .in(Launch.CHECKOUT)
        .finish()
        .exited(0);
    clone = cloneInto("clone");
    Files.writeString(clone.resolve("Sum.java"), readmeBlocks("java").getFirst());
    for (String block : readmeBlocks("sh")) {
      String withoutTheseTests = block.replaceAll("(?m)^\\./build (test|verify) .*\n", "");
      steps.add(reader.shell(withoutTheseTests).in(clone).finish().exited(0));
    }
  }

  /** JUnit would warn of each link that leads out of the folder. */
  @AfterAll
  static void removeLinks() throws Exception {
    Launch.shell("chmod -R u+w . && find . -type l -delete").in(folder).finish().clean();
  }

  @Test
  void theMainJobPrintsTheSameWhenAReplicaIsKilled() {
    Result first = steps.getFirst();
    assertThat(first.complaint(0)).contains("building");
    assertThat(first.out()).startsWith("1000 x 1000 plate after 3000 steps: mean ");
    Result killed = stepWith("kill -9");
    assertThat(killed.exited(0).errorLines())
        .hasSize(2)
        .allMatch(line -> line.endsWith("the job goes on"));
    assertThat(killed.err()).contains("rank 2 replica 0 was killed", "rank 2 replica 1 was killed");
    assertThat(killed.out()).isEqualTo(first.out());
  }

  @Test
  void theReadersOwnProgramRunsFromTheCloneAndFromTheArchive() {
    String[] sums = new String[4];
    for (int rank = 0; rank < sums.length; rank++) {
      sums[rank] = "rank " + rank + ": the ranks add up to 6";
    }
    assertThat(stepWith("./hawser run -np 4 Sum").clean().lines()).containsExactlyInAnyOrder(sums);
    assertThat(stepWith("tar x").lines()).containsOnlyOnce(sums);
  }

  @Test
  void aSeparateMavenProjectNeedsTheOneDependency() throws Exception {
    assertThat(stepWith("mvn ").out())
        .contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0")
        .doesNotContain("WARNING]");
    assertThat(Files.readString(clone.resolve("examples/junit/pom.xml")))
        .containsIgnoringWhitespaces(readmeBlocks("xml").getFirst())
        .containsOnlyOnce("org.hawser");
  }

  @Test
  void theArtifactHasSourcesAndTheJavadocOfThePublicPackages() throws Exception {
    assertThat(entries("hawser", "sources"))
        .contains(
            "mpi/MPI.java",
            "mpi/Cartcomm.java",
            "org/hawser/mpi/Slice.java",
            "org/hawser/HawserRuntime.java");
    assertThat(entries("hawser-launcher", "sources")).contains("org/hawser/internal/cli/Main.java");
    assertThat(entries("hawser", "javadoc"))
        .contains(
            "org.hawser/mpi/Comm.html",
            "org.hawser/org/hawser/Replicas.html",
            "org.hawser/org/hawser/HawserRuntime.html")
        .noneMatch(name -> name.contains("internal"));
  }

  @Test
  void theArchiveWorksReadOnlyWithoutMavenForAnotherUser() throws Exception {
    Path tools = Files.createDirectory(folder.resolve("our tools"));
    Path archive = clone.resolve("target/hawser-" + VERSION + ".tar.gz");
    Launch.command("tar", "xzf", archive).in(tools).finish().clean();
    makeReadOnly(tools);
    Path top = tools.resolve("hawser-" + VERSION);
    Newcomer user = Newcomer.withoutRoot(folder.resolve("user"));
    String setUp =
        """
        mkdir bin
        ln -s "$TOP/bin/hawser" bin
        ln -s /bin/false bin/mvn
        cp -R "$TOP/examples" .
        printf '#!/bin/sh\\necho "$1" >>~/reached; exec sh -c "$2"\\n' >bin/agent
        chmod +x bin/agent
        echo 'localhost slots=2 launch=ssh' >hosts
        """;
    user.shell(setUp).environment("TOP", top).finish().clean();

    for (String line :
        List.of(
            "hawser " + MAIN_JOB + ThreeHosts.HEAT,
            """
            ls .cache/hawser/jars/*/rank.aot .cache/hawser/jars/*/launcher.aot >/dev/null
            "$TOP/aliases/mpijavac" -d classes examples/Heat.java
            XDG_CACHE_HOME=$TOP "$TOP/aliases/mpiexec" -n 2 -cp classes Heat 10 1000
            """,
            "hawser run --launch-agent agent --interfaces lo --hostfile hosts "
                + ThreeHosts.HEAT
                + "; grep -q localhost reached")) {
      assertThat(user.shell(line).environment("TOP", top).finish().clean().lines())
          .containsExactly(ThreeHosts.HEAT_RESULT);
    }
    assertThat(user.shell("hawser classpath").finish().clean().out())
        .startsWith(top.toRealPath() + "/lib/hawser.jar:");
    Launch c = user.shell("hawser cc -o app examples/redundant/app.c; hawser run -np 2 ./app");
    assertThat(c.finish().clean().out()).contains("rank 0 of 2", "rank 1 of 2");
    assertThat(top.resolve("share/bash-completion/completions/hawser"))
        .content()
        .contains("--replicas");
    assertThat(top.resolve("docs/running.md")).isNotEmptyFile();
  }

  @Test
  void aReadOnlyCloneBuildsIntoTheCacheOfAnotherUser() throws Exception {
    Path readOnly = cloneInto("our clone");
    makeReadOnly(readOnly);
    Newcomer user = Newcomer.withoutRoot(folder.resolve("builder"));
    QuickMaven.installIn(user.home().resolve("bin"));
    Result first = user.shell("./hawser " + MAIN_JOB + ThreeHosts.HEAT).in(readOnly).finish();
    assertThat(first.complaint(0)).contains("building");
    assertThat(first.lines()).containsExactly(ThreeHosts.HEAT_RESULT);
    assertThat(user.shell("./hawser classpath").in(readOnly).finish().clean().out())
        .startsWith(user.home() + "/.cache/hawser/jars/");
  }

  private static Path cloneInto(String name) throws Exception {
    Launch.command("git", "clone", "--quiet", origin.toUri(), name).in(folder).finish().clean();
    return folder.resolve(name);
  }

  private static void makeReadOnly(Path tree) throws Exception {
    Launch.command("chmod", "-R", "a+rX,a-w", tree).finish().clean();
  }

  private static List<String> readmeBlocks(String language) throws IOException {
    return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
        .matcher(Files.readString(clone.resolve("README.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private static Result stepWith(String text) {
    return steps.stream()
        .filter(step -> step.command().getLast().contains(text))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no command in the README has " + text));
  }

  private static List<String> entries(String artifact, String classifier) throws IOException {
    String jar = "org/hawser/%1$s/%2$s/%1$s-%2$s-%3$s.jar".formatted(artifact, VERSION, classifier);
    try (ZipFile zip = new ZipFile(reader.repository().resolve(jar).toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }
}
