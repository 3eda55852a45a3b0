package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hawser.system.programs.Ring;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks under a scheduler's limits, in containers, and under a sanitizer. */
class ConfinementTest {
  @TempDir Path folder;

  private static Launch limited(String limit, String options) {
    return Launch.shell("ulimit " + limit + " && exec \"$HAWSER\" run \"$@\"")
        .with("sh")
        .with((Object[]) options.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"4000000, 1", "2000000, 2"})
  void aNativeProgramKeepsAllButEightHundredMegabytesOfItsAddressSpace(long kibibytes, int replicas)
      throws Exception {
    Launch launch =
        limited("-v " + kibibytes, "-np 1 --replicas " + replicas)
            .with(CPrograms.own("placed"), "all");
    long kept = Long.parseLong(launch.finish().clean().out().replace(" MiB\n", "")) << 20;
    assertThat((kibibytes << 10) - kept).isBetween(0L, 800_000_000L);
  }

  private long heapOf(Launch launch) throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("Heap.java"),
            "void main(String[] a) { mpi.MPI.Init(a); IO.println(Runtime.getRuntime().maxMemory()); mpi.MPI.Finalize(); }");
    return launch.with(source).finish().clean().lines().stream().mapToLong(Long::parseLong).sum();
  }

  @Test
  void theHeapsOfAHostFitItsMemoryUnlessTheUserSaysOtherwise() throws Exception {
    long memory =
        ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
            .getTotalMemorySize();
    assertThat(heapOf(Launch.run("-np 6")))
        .isBetween(Math.min(memory / 2, 100L << 30), memory * 3 / 4);
    assertThat(heapOf(Launch.run("-np 4 -Xmx100m"))).isBetween(360L << 20, 400L << 20);
    assertThat(heapOf(limited("-v 2000000", "-np 1"))).isGreaterThan(500L << 20);
  }

  @ParameterizedTest
  @CsvSource({
    "-n 20,  -np 2,              20 (ulimit -n)",
    "-n 48,  -np 16,             48 (ulimit -n)",
    "-f 200, -np 2,              100 KiB (ulimit -f)",
    "-f 200, -np 1 --replicas 2, 100 KiB (ulimit -f)"
  })
  void aLowLimitOfFilesIsNamedInOneLine(String limit, String options, String advice)
      throws Exception {
    assertThat(limited(limit, options).program(Ring.class).finish().complaint(1))
        .endsWith("raise the limit of " + advice);
  }

  @ParameterizedTest
  @CsvSource({"1, -U -r", "2, -U -r", "2, -U -r -p -f --mount-proc"})
  void ranksStartInRootlessContainers(int replicas, String namespaces) throws Exception {
    assumeTrue(
        Launch.shell("unshare " + namespaces + " true").finish().exitCode() == 0,
        "needs user namespaces");
    Launch launch =
        Launch.run("-np 2 --replicas " + replicas + " unshare " + namespaces)
            .with(CPrograms.own("placed"));
    assertThat(launch.finish().clean().lines())
        .map(line -> line.replaceAll(" on .*", ""))
        .containsExactlyInAnyOrder("0 of 2", "1 of 2");
  }

  @Test
  void addressSanitizerFindsTheProgramsFaultsAndNoneOfTheJvms() throws Exception {
    Path program =
        CPrograms.build("sanitized", Launch.HAWSER, "cc", "-g", "-fsanitize=address", "placed.c");
    assertThat(Launch.run("-np 2").with(program).finish().clean().lines()).hasSize(2);
    assertThat(Launch.run("-np 1 --replicas 2").with(program).finish().clean().lines()).hasSize(1);
    assertThat(Launch.run("-np 1").with(program, "leak").finish().exited(1).err())
        .contains("7 byte(s) leaked in 1 allocation");
    assertThat(Launch.run("-np 1").with(program, "overrun").finish().exited(1).err())
        .contains("heap-buffer-overflow");
  }
}
