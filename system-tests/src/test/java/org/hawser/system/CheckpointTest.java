package org.hawser.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hawser.system.programs.Processes;
import org.hawser.system.programs.Workload;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on one host stop, die and go on from their checkpoints. */
class CheckpointTest {
  @TempDir Path folder;
  private Path saved;
  private Ledger ledger;
  private JobEvents events;

  @BeforeEach
  void prepare() throws IOException {
    saved = folder.resolve("saved");
    ledger = new Ledger(folder);
    events = new JobEvents(folder);
  }

  private Launch hawser(Object... words) {
    return Launch.command(Launch.HAWSER).with(words).in(folder);
  }

  private Launch run(Object... options) {
    return hawser("run", "--checkpoint", "saved", "--events", events.file).with(options);
  }

  private Launch checkpoint(RunningJob job, Object... options) {
    return Launch.command("env", "TMPDIR=" + job.temporaryFiles(), Launch.HAWSER, "checkpoint")
        .with(options)
        .with("saved")
        .in(folder);
  }

  /** Leaves a checkpoint, and files that have changed since. */
  private void crashAfterACheckpoint(Launch launch) throws Exception {
    try (RunningJob job = launch.start()) {
      Ledger.awaitRounds(job);
      assertThat(checkpoint(job).finish().clean().out()).contains("checkpoint 1 is in");
      Ledger.awaitRounds(job);
      job.killAll();
    }
  }

  private Result resumeLedger(Launch launch) throws Exception {
    try (RunningJob job = launch.start()) {
      Ledger.awaitRounds(job);
      Result result = ledger.finish(job);
      assertThat(result.lines()).doesNotContain("0");
      assertThat(saved.toFile().list()).containsExactly("lock");
      return result;
    }
  }

  @Test
  void aJobStopsOnRequestAndOnSigtermAndGoesOnWithOtherReplicas() throws Exception {
    List<String> lines = new ArrayList<>();
    try (RunningJob job = ledger.in(run()).with("reads").start()) {
      job.input().write("first\nsecond\n".getBytes(UTF_8));
      job.input().close();
      Ledger.awaitRounds(job);
      checkpoint(job, "--stop").finish().clean();
      Result result = job.finish();
      assertThat(result.complaint(75)).contains("stopped at checkpoint 1", "hawser resume");
      lines.addAll(result.lines());
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(saved)))
        .isEqualTo("rwx------");
    try (RunningJob job =
        hawser("resume", "--replicas", 3, "--events", events.file, "saved").start()) {
      Ledger.awaitRounds(job);
      events.killTwinsInTurn(job, 0, 2);
      Processes.signal("TERM", job.pid());
      Result result = job.finish().exited(143);
      assertThat(result.err()).contains("stopped at checkpoint");
      lines.addAll(result.lines());
    }
    lines.addAll(resumeLedger(ledger.in(run()).with("reads")).lines());
    assertThat(lines.remove(5)).isEqualTo("first");
    assertThat(lines.removeLast()).isEqualTo("second");
    assertThat(lines)
        .isEqualTo(IntStream.range(0, lines.size()).mapToObj(String::valueOf).toList());
  }

  @Test
  void aJobThatLosesARankRollsBackToItsBeginningOrItsCheckpoint() throws Exception {
    try (RunningJob job = ledger.in(run("--link", "tcp")).start()) {
      for (int loss = 0; loss < 3; loss++) {
        Ledger.awaitRounds(job);
        events.kill(events.holder(loss % 2, 0).orElseThrow());
        events.await(job, "resume", loss + 1);
        Ledger.awaitRounds(job);
        checkpoint(job).finish().clean();
      }
      assertThat(ledger.finish(job).lines()).startsWith("0");
    }
  }

  @Test
  void whatIsWrongIsRefusedByNameBeforeAnyFileIsTouched() throws Exception {
    Path program = Files.copy(CPrograms.own("ledger"), folder.resolve("app"));
    crashAfterACheckpoint(run("-np", 2, program));
    String log = Files.readString(folder.resolve("log0"));
    Map<Path, String> causes = new LinkedHashMap<>();
    causes.put(saved.resolve("checkpoint-1/rank-1.image"), "rank-1.image is damaged");
    causes.put(saved.resolve("checkpoint-1/manifest"), "manifest is damaged");
    causes.put(program, "app, which has changed");
    for (Map.Entry<Path, String> cause : causes.entrySet()) {
      flipABit(cause.getKey());
      assertThat(hawser("resume", "saved").finish().complaint(1))
          .contains(cause.getValue(), "No file has been touched");
      flipABit(cause.getKey());
    }
    Path image = saved.resolve("checkpoint-1/rank-0.image");
    flipCpuFeatures(image);
    assertThat(hawser("resume", "saved").finish().complaint(1)).contains("CPU lacks instructions");
    flipCpuFeatures(image);
    assertThat(run("-np", 2, program, "other").finish().complaint(2))
        .contains("holds a checkpoint of", "remove the directory");
    Files.writeString(folder.resolve("log1"), "a remark\n", StandardOpenOption.APPEND);
    assertThat(hawser("resume", "saved").finish().complaint(1))
        .contains("log1 has been changed since by something else");
    assertThat(folder.resolve("log0")).content().isEqualTo(log);
  }

  /** The bits are those of CRC32C's polynomial, so that the image's checksums still hold. */
  private static void flipCpuFeatures(Path image) throws IOException {
    byte[] bytes = Files.readAllBytes(image);
    ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    header.putLong(Long.BYTES, header.getLong(Long.BYTES) ^ 0x105EC76F1L);
    Files.write(image, bytes);
  }

  private static void flipABit(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
  }

  /** The next build stands for one that has nothing of this one's protocol. */
  @Test
  void aCheckpointOutlivesTheBuildThatWroteIt() throws Exception {
    crashAfterACheckpoint(ledger.in(run()));
    Launch.command("cp", "-R", "saved/hawser", "next").in(folder).finish().clean();
    try (Stream<Path> jars = Files.list(folder.resolve("next"))) {
      for (Path jar : jars.toList()) {
        try (FileSystem contents = FileSystems.newFileSystem(jar)) {
          Files.deleteIfExists(contents.getPath("org/hawser/internal/wire/ControlMessage.class"));
        }
      }
    }
    resumeLedger(
        Launch.command(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-Dhawser.lib=" + folder.resolve("next"),
                "-Dhawser.cache=" + folder.resolve("cache"),
                "-cp",
                "next/*",
                "org.hawser.internal.cli.Main",
                "resume",
                "saved")
            .in(folder));
  }

  @Test
  void aJvmThatCannotBeCopiedFailsEarly() throws Exception {
    try (RunningJob job =
        run("-np", 2, "-XX:+UseZGC").program(Workload.class, 1, true, 0).start()) {
      job.await("the end", () -> !job.isAlive());
      assertThat(job.finish().complaint(1)).contains("cannot be checkpointed", "uses ZGC");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "$0"; true                         | start it with exec
          exec "$0" 5</dev/full              | has the device /dev/full open
          exec "$0" 5<>/dev/udp/127.0.0.1/9  | socket
          """)
  void aNativeJobThatCannotBeCopiedFailsEarly(String script, String cause) throws Exception {
    assertThat(run("-np", 2, "bash", "-c", script, CPrograms.own("ledger")).finish().complaint(1))
        .contains("cannot be checkpointed", cause);
  }

  @Test
  void aFullDiskFailsTheCheckpointAndNotTheJob() throws Exception {
    Launch.assumePrivateMounts();
    Files.createDirectory(saved);
    Launch launch =
        ledger
            .in(run("--checkpoint-every", 1))
            .inPrivateMounts("mount -t tmpfs -o size=12m,mode=700 small saved");
    try (RunningJob job = launch.start()) {
      job.await("the failure", () -> job.err().contains("no checkpoint could be taken"));
      Ledger.awaitRounds(job);
      assertThat(ledger.finish(job).err()).contains("No space left", "the job goes on");
    }
  }

  @Test
  void debiansLuTesterResumesAfterEveryProcessWasKilled() throws Exception {
    Launch launch =
        MpichProgramsTest.launch(
                MpichProgramsTest.Program.LU,
                "",
                "--checkpoint saved --checkpoint-every 0.1 --events " + events.file)
            .in(folder);
    try (RunningJob job = launch.start()) {
      job.await("a result", () -> job.out().contains("PASSED"));
      events.await(job, "checkpoint", events.of("checkpoint").size() + 2);
      assertThat(job.killAll().out()).doesNotContain("END OF TESTS");
    }
    Result result = hawser("resume", "--checkpoint-every", 100, "saved").finish().exited(0);
    assertThat(result.out())
        .containsPattern(MpichProgramsTest.Program.LU.success)
        .doesNotContain("FAILED", "ScaLAPACK Ax=b");
  }

  @Test
  void anMpi4pyProgramResumesAfterEveryProcessWasKilled() throws Exception {
    Object[] program = {
      "-np", 2, RealProgramsTest.python(), CPrograms.SOURCES.resolve("h5py_log.py")
    };
    Path plain = Files.createDirectory(folder.resolve("plain"));
    List<String> expected = hawser("run").with(program).in(plain).finish().clean().lines();
    try (RunningJob job = run("--checkpoint-every", 0.1).with(program).start()) {
      job.awaitLines(2);
      events.await(job, "checkpoint", events.of("checkpoint").size() + 1);
      job.killAll();
    }
    List<String> lines =
        hawser("resume", "--replicas", 2, "--checkpoint-every", 100, "saved")
            .finish()
            .exited(0)
            .lines();
    assertThat(lines).isEqualTo(expected.subList(expected.size() - lines.size(), expected.size()));
    for (String name : List.of("run.log", "field0.h5", "field1.h5")) {
      assertThat(folder.resolve(name)).hasSameBinaryContentAs(plain.resolve(name));
    }
  }
}
