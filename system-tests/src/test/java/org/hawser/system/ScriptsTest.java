package org.hawser.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell around the launcher: finding a JDK, and building. */
class ScriptsTest {
  private static final Path JDK = Path.of(System.getProperty("java.home"));

  @TempDir Path folder;

  @Test
  void aFreshCopyBuildsOnceAndAgainWhenItChangesWithoutDisturbingAJob() throws Exception {
    Path copy = Files.createDirectory(folder.resolve("a copy"));
    Launch.shell("tar cf - hawser scripts .mvn pom.xml */pom.xml */src/main | tar xf - -C \"$TO\"")
        .environment("TO", copy)
        .finish()
        .clean();
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("a copy/hawser"));
    Path builds = Files.createDirectories(copy.resolve("target/jars"));
    Path slow = Files.createDirectory(folder.resolve("slow"));
    executable(slow.resolve("mvn"), "exec sleep 999");
    Launch doomed =
        Launch.command(link, "--help").environment("PATH", slow + ":" + System.getenv("PATH"));
    try (RunningJob killedOnClose = doomed.start()) {
      killedOnClose.await(
          "the build",
          () ->
              killedOnClose.processes().stream()
                  .anyMatch(each -> each.info().command().orElse("").endsWith("/sleep")));
    }
    Path oldJdk = fakeJdk("old", "17.0.9");
    Path quick = folder.resolve("quick");
    QuickMaven.installIn(quick);
    String path = quick + ":" + System.getenv("PATH");

    Result twoAtOnce =
        Launch.shell("./link run -np 1 echo one & ./link run -np 1 echo two && wait $!")
            .in(folder)
            .environment("JAVA_HOME", oldJdk)
            .environment("PATH", oldJdk + "/bin:" + path + ":" + JDK + "/bin")
            .finish();
    assertThat(twoAtOnce.exited(0).lines()).containsExactlyInAnyOrder("one", "two");
    assertThat(twoAtOnce.err()).containsOnlyOnce("building");

    Files.writeString(
        folder.resolve("Late.java"),
        """
        void main() throws Exception {
          IO.readln("ready\\n");
          mpi.MPI.Init(new String[0]);
          mpi.MPI.Finalize();
        }
        """);
    try (RunningJob job = Launch.command(link, "run", "-np", 1, "Late.java").in(folder).start()) {
      job.awaitLines(1);
      Path held = Path.of(Files.readAllLines(builds.resolve("latest")).getLast());
      Path unused = Files.createDirectory(builds.resolve("1"));
      FileTime old = FileTime.from(Instant.now().minus(Duration.ofDays(3)));
      Files.setLastModifiedTime(held.resolve("last-used"), old);
      Files.setLastModifiedTime(unused, old);
      Path help = copy.resolve("launcher/src/main/resources/org/hawser/internal/cli");
      Files.writeString(help.resolve("help.txt"), "a new line\n", APPEND);
      Result changed = Launch.command(link, "--help").environment("PATH", path).finish();
      assertThat(changed.complaint(0)).contains("building");
      assertThat(changed.out()).startsWith("Usage").endsWith("a new line\n");
      assertThat(unused).doesNotExist();
      assertThat(held.resolve("hawser.jar")).exists();
      job.input().write("go\n".getBytes(UTF_8));
      job.finish().clean();
    }

    // With the note of the last build up to date, only change times can betray these two.
    Path added = copy.resolve("engine/src/main/java/Broken.java");
    Path removed = copy.resolve("engine/src/main/java/org/hawser/internal/job/JobShape.java");
    Path note = builds.resolve("latest");
    Launch classPath = Launch.command(link, "classpath").environment("PATH", path);
    Launch.command("touch", note).finish().clean();
    classPath.finish().clean();
    Files.move(removed, folder.resolve("removed"));
    assertThat(classPath.finish().exited(1).err()).contains("JobShape");
    Files.move(folder.resolve("removed"), removed);
    Launch.command("touch", note).finish().clean();
    classPath.finish().clean();
    Files.setLastModifiedTime(Files.writeString(added, "not Java"), FileTime.fromMillis(0));
    Result broken = classPath.finish().exited(1);
    assertThat(broken.out()).isEmpty();
    assertThat(broken.err()).contains("a copy/engine/src/main/java/Broken.java", "build failed");
  }

  @Test
  void withoutAJdkItSaysWhatToInstallOrInstallsOne() throws Exception {
    Launch.assumePrivateMounts();
    Path tools = Files.createDirectory(folder.resolve("tools"));
    Launch.shell("for t in readlink mkdir mktemp ln rm cp; do cp \"$(command -v $t)\" $t; done")
        .in(tools)
        .finish()
        .clean();
    executable(tools.resolve("mvn"), "echo \"$JAVA_HOME\" \"$@\"");
    assertThat(buildWithOnly(tools).complaint(1)).contains("no JDK 25", "JAVA_HOME", "micromamba");

    executable(
        tools.resolve("micromamba"),
        "echo installing; mkdir -p \"$5/lib\"; cp -R "
            + fakeJdk("new", "25.0.1")
            + " \"$5/lib/jvm\"");
    Result first = buildWithOnly(tools).exited(0);
    assertThat(first.err()).contains("openjdk=25");
    assertThat(first.lines()).containsExactly(folder + "/hawser/jdk/lib/jvm --batch-mode verify");
    assertThat(buildWithOnly(tools).clean().out()).isEqualTo(first.out());
  }

  @Test
  void withoutACompilerItSaysWhatToInstallOrInstallsOne() throws Exception {
    Path tools = Files.createDirectory(folder.resolve("tools"));
    Launch.shell("for t in readlink mkdir mktemp ln rm; do cp \"$(command -v $t)\" $t; done")
        .in(tools)
        .finish()
        .clean();
    String script = "hawser_root=.; . scripts/common.sh; find_cc; echo \"$hawser_cc\"";
    Launch find =
        Launch.command("env", "-i", "PATH=" + tools, "XDG_CACHE_HOME=" + folder)
            .with("/bin/sh", "-c", script);
    assertThat(find.finish().complaint(1)).contains("no C compiler", "HAWSER_CC", "micromamba");

    executable(tools.resolve("micromamba"), "mkdir -p \"$5\"");
    Result first = find.finish().exited(0);
    assertThat(first.err()).contains("installing gcc");
    assertThat(first.lines()).containsExactly(folder + "/hawser/cc/bin/gcc");
    assertThat(find.finish().clean().out()).isEqualTo(first.out());
  }

  @Test
  void ofTwoInstallationsThatRaceOneIsKept() throws Exception {
    Path tools = Files.createDirectory(folder.resolve("tools"));
    String install = "hawser_root=.; . scripts/common.sh; conda_install tool tool";
    // The first one's installer lets a second one overtake it.
    executable(
        tools.resolve("micromamba"),
        "mkdir \"$5\"; echo $WHO >\"$5/who\"; [ $WHO = quick ] || WHO=quick sh -c '"
            + install
            + "'");
    Launch.shell(install)
        .environment("WHO", "slow")
        .environment("PATH", tools + ":" + System.getenv("PATH"))
        .environment("XDG_CACHE_HOME", folder)
        .finish()
        .exited(0);
    assertThat(folder.resolve("hawser/tool/who")).hasContent("quick");
    assertThat(folder.resolve("hawser").toFile().list()).hasSize(2);
  }

  private Result buildWithOnly(Path tools) throws Exception {
    return Launch.command("env", "-i", "PATH=" + tools, "HOME=" + folder)
        .with("XDG_CACHE_HOME=" + folder, "./build", "verify")
        .inPrivateMounts(
            "for release in /usr/lib*/jvm/*/release /usr/java/*/release /opt/*/release"
                + " /opt/java/*/release; do"
                + " [ ! -f $release ] || mount --bind /dev/null $release; done")
        .finish();
  }

  private Path fakeJdk(String name, String version) throws Exception {
    Path jdk = Files.createDirectories(folder.resolve(name + "/bin")).getParent();
    Files.writeString(
        jdk.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + version + "\"\n");
    executable(jdk.resolve("bin/java"), "exit 99");
    executable(jdk.resolve("bin/javac"), "exit 99");
    return jdk;
  }

  private static void executable(Path file, String script) throws Exception {
    Files.writeString(file, "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }
}
