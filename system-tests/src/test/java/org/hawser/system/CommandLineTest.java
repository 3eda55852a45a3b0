package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  @TempDir Path folder;

  @Test
  void helpAndVersionGoToStandardOutput() throws Exception {
    assertThat(Launch.command(Launch.HAWSER, "--help").finish().clean().out())
        .contains("hawser run", "--replicas");
    for (String command : List.of("run", "batch", "status", "classpath", "cc", "relay")) {
      assertThat(Launch.command(Launch.HAWSER, command, "--help").finish().clean().out())
          .startsWith("Usage: hawser " + command);
    }
    assertThat(Launch.run("--version").finish().clean().out())
        .matches("Hawser \\d+\\.\\d+\\S* on Java \\d+.*\n");
  }

  @Test
  void dryRunPrintsThePlacementAndStartsNothing() throws Exception {
    Result result = Launch.run("-np 3 --replicate 1 --dry-run touch started").in(folder).finish();
    assertThat(result.clean().lines())
        .containsExactly("0 0 localhost", "1 0 localhost", "2 0 localhost", "1 1 localhost");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--replcas 2 true | did you mean --replicas?",
        "-np 3 --redundant true | must be even",
        "--app file true | none can stand beside them",
        "-np 2 Missing.java | no such file: Missing.java",
        "-np 2 no-such-program | cannot find no-such-program",
        "-np 2 java -cp . my.Missing | no class my.Missing",
        "-np 2 ./pom.xml | is not executable",
        "-Xmx1g true | is not a Java program",
      })
  void aWrongCommandLineIsOneLineAndExitCodeTwo(String options, String message) throws Exception {
    Result result = Launch.run(options).finish();
    assertThat(result.complaint(2)).startsWith("hawser: ").contains(message);
    assertThat(result.out()).isEmpty();
  }

  @Test
  @Tag("quick")
  void theFlagsOfOtherLaunchersAreHonouredOrPassedOverInOneLine() throws Exception {
    Result result =
        Launch.run(
                "--allow-run-as-root --oversubscribe -H localhost:2 --mca btl self --bind-to core"
                    + " -genv A a -x B=b -x C -wdir "
                    + folder)
            .environment("C", "c")
            .script("echo $HAWSER_RANK $HAWSER_REPLICA $A $B $C $(pwd -P)")
            .finish();
    assertThat(result.complaint(0)).endsWith("means nothing here: --mca btl self");
    assertThat(result.lines())
        .containsExactlyInAnyOrder(
            "0 0 a b c " + folder.toRealPath(), "1 0 a b c " + folder.toRealPath());
  }

  @Test
  @Tag("quick")
  void aColonJoinsPrograms() throws Exception {
    Result result = Launch.run("--tag-output -np 1 echo farmer : -np 2 echo worker").finish();
    assertThat(result.clean().lines())
        .containsExactlyInAnyOrder("[0] farmer", "[1] worker", "[2] worker");
  }

  @Test
  void argumentsReachTheProgramUnchanged() throws Exception {
    Result result =
        Launch.run("-np 1 printf <%s>").with("two words", "", "*", "-np", "$x").finish();
    assertThat(result.clean().out()).isEqualTo("<two words><><*><-np><$x>");
  }

  @Test
  void theJobGetsTheUsersLocaleAndJvmOptionsWhichTheLauncherDoesNotUse() throws Exception {
    Result result =
        Launch.shell(
                """
                unset LC_ALL LC_CTYPE LANG
                export JAVA_TOOL_OPTIONS='-XX:+UseG1GC -Da=$b'
                "$HAWSER" run -np 1 sh -c 'echo "$1 ${LC_ALL-none} $JAVA_TOOL_OPTIONS"' sh \
                  "$(printf '\\303\\251')"
                """)
            .finish();
    assertThat(result.clean().lines()).containsExactly("\303\251 none -XX:+UseG1GC -Da=$b");
  }

  @Test
  void aTemporaryDirectoryTooLongForASocketIsPassedOver() throws Exception {
    Path deep = Files.createDirectory(folder.resolve("d".repeat(120)));
    Launch.shell("TMPDIR=$DEEP \"$HAWSER\" run -np 1 true")
        .environment("DEEP", deep)
        .finish()
        .clean();
    assertThat(deep).isEmptyDirectory();
  }
}
