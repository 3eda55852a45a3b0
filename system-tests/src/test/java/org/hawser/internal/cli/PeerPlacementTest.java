package org.hawser.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.hawser.internal.runtime.NumberLists;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cpus.CpuTopology;
import org.hawser.internal.runtime.placement.Placement;
import org.hawser.internal.runtime.placement.Placer;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.spec.JobAffinity;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.spec.JobSpecBuilder;
import org.hawser.system.cluster.TestHosts;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Hawser places and binds ranks as Debian's Open MPI or Hydra does, on hosts n1 to n3. All three
 * are shown one made-up machine: two sockets, each with two caches of two cores of two threads.
 */
class PeerPlacementTest {
  private static final String MACHINE =
      "HWLOC_THISSYSTEM=1 HWLOC_SYNTHETIC='pack:2 numa:1 l3:2 core:2 pu:2'";
  private static final int CPUS = 16;
  private static final String REFUSED = "refused";

  @AutoClose private static TestHosts hosts;
  private static Path folder;

  @BeforeAll
  static void prepare() throws Exception {
    TestHosts.assumeInstalled("mpirun.openmpi", "mpiexec.hydra");
    hosts = TestHosts.start("head", "n1", "n2", "n3");
    folder = Files.createDirectory(hosts.folder().resolve("work"));
    String login =
        "#!/bin/sh\n[ \"$1\" != -x ] || shift\nhost=$1\nshift\nexec %s $host \"export %s; $*\"\n"
            .formatted(hosts.launchAgent(), MACHINE);
    Map<String, String> files =
        Map.of(
            "login", login,
            "where", "#!/bin/sh\necho rank ${OMPI_COMM_WORLD_RANK:-$PMI_RANK} on $(hostname)\n",
            "two", "n1 slots=2\nn2 slots=2\n",
            "eight", "n1 slots=8\nn2 slots=8\n",
            "uneven", "n1 slots=3\nn2 slots=0\nn3 slots=1\n",
            "lines", "n1\nn2\nn1\nn2\n",
            "counts", "n1:2\nn2\nn1\n",
            "ranks", "rank 0=n2 slot=0\nrank 1=n1 slot=1:0-1\nrank 2=n1 slot=0:*\n",
            "cores", "rank 0=head slot=1:2-3\nrank 1=head slot=1-2\n",
            "programs", "# Two programs.\n-host n2 -n 1 ./where\n-host n1:2 -n 2 ./where\n");
    for (Map.Entry<String, String> file : files.entrySet()) {
      assertThat(
              Files.writeString(folder.resolve(file.getKey()), file.getValue())
                  .toFile()
                  .setExecutable(true))
          .isTrue();
    }
    Files.writeString(folder.resolve("programs-only"), "-n 1 ./where\n-n 2 ./where\n");
    for (int cpu = 0; cpu < CPUS; cpu++) {
      describe("cpu/cpu" + cpu + "/topology/thread_siblings_list", cpu, 2);
      describe("cpu/cpu" + cpu + "/cache/index0/shared_cpu_list", cpu, 4);
      Files.writeString(folder.resolve("cpu/cpu" + cpu + "/cache/index0/level"), "3\n");
      describe("cpu/cpu" + cpu + "/topology/core_siblings_list", cpu, 8);
      describe("node/node" + cpu / 8 + "/cpulist", cpu, 8);
      Files.createDirectory(folder.resolve("cpu/cpu" + cpu + "/node" + cpu / 8));
    }
  }

  private static void describe(String name, int cpu, int size) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, cpu / size * size + "-" + (cpu / size * size + size - 1) + "\n");
  }

  private static CpuTopology machine() {
    return new CpuTopology(folder, NumberLists.parse("0-" + (CPUS - 1)));
  }

  /** A word that starts with @ names a file. */
  private static String words(String options) {
    return options.replace("@", folder + "/") + (options.contains("@programs") ? "" : " ./where");
  }

  private static String peer(String name, String options) throws Exception {
    String command =
        name.equals("hydra")
            ? "HYDRA_TOPO_DEBUG=1 mpiexec.hydra -launcher ssh -launcher-exec %s/login"
            : "mpirun.openmpi --allow-run-as-root --mca plm_rsh_agent %s/login --mca plm_rsh_no_tree_spawn 1"
                + " --mca rtc ^hwloc --display-map";
    return hosts.run(
        "head",
        "cd %s; %s %s %s 2>&1 </dev/null || true"
            .formatted(folder, MACHINE, command.formatted(folder), words(options)));
  }

  private static JobSpec spec(String options) throws UsageException {
    JobSpecBuilder job = new JobSpecBuilder(RuntimeHosts.of(List.of(), null, true, Map.of()));
    RunArguments.parse(List.of(words(options).split(" "))).applyTo(job, PeerPlacementTest::machine);
    return job.build();
  }

  private static String inOrderOfRanks(String pattern, String text, UnaryOperator<String> reading) {
    Map<Integer, String> byRank = new TreeMap<>();
    Pattern.compile(pattern)
        .matcher(text)
        .results()
        .forEach(
            match -> byRank.put(Integer.valueOf(match.group(1)), reading.apply(match.group(2))));
    return byRank.isEmpty() ? REFUSED : String.join(" ", byRank.values());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ompi  | --hostfile @two                                        | n1 n1 n2 n2
          ompi  | --hostfile @two -np 3 --map-by node                    | n1 n2 n1
          ompi  | --hostfile @uneven                                     | n1 n1 n1 n3
          ompi  | --default-hostfile @two                                | n1 n1 n2 n2
          ompi  | --host n1:0,n2:2                                       | n2 n2
          ompi  | -H n1,n2,n1                                            | n1 n1 n2
          ompi  | --hostfile @eight --host n2:2,n1:1                     | n2 n2 n1
          ompi  | --hostfile @two --host n2 -np 2 --oversubscribe        | n2 n2
          ompi  | --hostfile @eight --pernode                            | n1 n2
          ompi  | --hostfile @eight -N 2 -np 3                           | n1 n1 n2
          ompi  | --hostfile @eight --npersocket 1                       | n1 n1 n2 n2
          ompi  | --hostfile @eight --map-by ppr:2:socket -np 5          | n1 n1 n1 n1 n2
          ompi  | --hostfile @eight --map-by ppr:1:socket:PE=2           | n1 n1 n2 n2
          ompi  | --hostfile @eight --map-by ppr:1:node:PE=2             | n1 n2
          ompi  | --hostfile @two -np 2 --map-by node:PE=2               | n1 n2
          ompi  | --hostfile @two --map-by slot:PE=2                     | n1 n1 n2 n2
          ompi  | --hostfile @two -np 3 --map-by socket                  | n1 n1 n2
          ompi  | --hostfile @eight --map-by ppr:1:socket --rank-by node | n1 n2 n1 n2
          ompi  | --hostfile @eight -np 5 --map-by node --rank-by slot   | n1 n1 n1 n2 n2
          ompi  | --hostfile @two --mca rmaps_base_mapping_policy node   | n1 n2 n1 n2
          ompi  | --hostfile @lines --mca rmaps seq                      | n1 n2 n1 n2
          ompi  | --rankfile @ranks                                      | n2 n1 n1
          ompi  | --hostfile @two --rankfile @ranks -np 2                | n2 n1
          ompi  | --app @programs                                        | n2 n1 n1
          ompi  | -H localhost:2,n1:2 --nolocal -np 2                    | n1 n1
          ompi  | -H n1 -np 1 ./where : -H n2,n3 -np 2                   | n1 n2 n3
          ompi  | --hostfile @two -np 5 --nooversubscribe                | refused
          ompi  | --hostfile @lines --map-by seq -np 5                   | refused
          hydra | -f @lines                                              | n1 n2 n1 n2
          hydra | -f @counts -n 7                                        | n1 n1 n2 n1 n1 n1 n2
          hydra | -f @counts -ppn 2 -n 7                                 | n1 n1 n2 n2 n1 n1 n1
          hydra | -hosts n1,n2,n1 -n 4                                   | n1 n2 n1 n1
          hydra | -hosts n1,n1,n2 -ppn 2 -n 7                            | n1 n1 n2 n2 n1 n1 n2
          hydra | -hosts n1:2,n2:2 -n 6                                  | n1 n1 n2 n2 n1 n1
          hydra | -hosts n2,n1:2 -configfile @programs-only              | n2 n1 n1
          """)
  void ranksGetTheSameHosts(String peer, String options, String expected) throws Exception {
    String said = peer(peer, options);
    assertThat(inOrderOfRanks("rank (\\d+) on (\\w+)", said, host -> host))
        .as("%s", said)
        .isEqualTo(expected);
    String own;
    try {
      own = Placer.oversubscribing(spec(options).slotRequest()).dryRun();
    } catch (UsageException e) {
      own = "";
    }
    assertThat(inOrderOfRanks("(\\d+) 0 (\\w+)", own, host -> host)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ompi  | -np 3 --map-by core                                 | 0-1 2-3 4-5
          ompi  | -np 3 --map-by hwthread                             | 0 1 2
          ompi  | -np 3 --map-by socket                               | 0-7 8-15 0-7
          ompi  | -np 3 --map-by numa --bind-to core                  | 0-1 8-9 2-3
          ompi  | -np 5 --map-by l3cache                              | 0-3 4-7 8-11 12-15 0-3
          ompi  | -np 5 --map-by socket --bind-to core --rank-by core | 0-1 2-3 4-5 8-9 10-11
          ompi  | -np 5 --map-by core --bind-to socket                | 0-7 0-7 0-7 0-7 8-15
          ompi  | -np 3 --map-by slot --bind-to socket                | 0-7 8-15 0-7
          ompi  | -np 3 --bind-to numa                                | 0-7 8-15 0-7
          ompi  | -np 3 --map-by slot:PE=2                            | 0-3 4-7 8-11
          ompi  | -np 3 --map-by socket:PE=2                          | 0-3 8-11 4-7
          ompi  | -np 2 --map-by slot:PE=3 --use-hwthread-cpus        | 0-2 3-5
          ompi  | --map-by ppr:2:socket                               | 0-7 0-7 8-15 8-15
          ompi  | --map-by ppr:2:socket:PE=2                          | 0-3 4-7 8-11 12-15
          ompi  | -np 5 --map-by ppr:3:socket --bind-to core          | 0-1 2-3 4-5 8-9 10-11
          ompi  | --map-by ppr:2:node:PE=3                            | 0-5 6-11
          ompi  | --npersocket 2                                      | 0-7 0-7 8-15 8-15
          ompi  | --rankfile @cores                                   | 12-15 2-5
          hydra | -n 3 -bind-to core                                  | 0-1 2-3 4-5
          hydra | -n 3 -bind-to core:2                                | 0-3 4-7 8-11
          hydra | -n 3 -bind-to socket                                | 0-7 8-15 0-7
          hydra | -n 3 -bind-to core -map-by socket                   | 0-1 8-9 2-3
          hydra | -n 3 -bind-to core:2 -map-by socket                 | 0-3 8-11 4-7
          hydra | -n 3 -bind-to core -map-by core:2                   | 0-1 4-5 8-9
          hydra | -n 3 -bind-to rr                                    | 0 1 2
          hydra | -n 2 -bind-to user:3+4,1                            | 3-4 1
          hydra | -n 9 -bind-to core                                  | 0-1 2-3 4-5 6-7 8-9 10-11 12-13 14-15 0-1
          """)
  void ranksGetTheSameCpus(String peer, String options, String expected) throws Exception {
    String said = peer(peer, options);
    String pattern =
        "(?:Process rank:|process) (\\d+) (?:Bound|binding): (?:socket.*\\]:)?([01]{16}|[\\[\\]B./]{20,})";
    assertThat(inOrderOfRanks(pattern, said, PeerPlacementTest::cpusIn))
        .as("%s", said)
        .isEqualTo(expected);

    JobSpec spec = spec(options);
    Placement placement = Placer.oversubscribing(spec.slotRequest());
    assertThat(
            JobAffinity.of(spec, placement, 0, new int[0]).on(machine(), spec.shape().processes()))
        .map(binding -> NumberLists.format(binding.cpus()))
        .containsExactly(expected.split(" "));
  }

  /** Open MPI draws a B for each CPU that a rank has, and Hydra a 1. */
  private static String cpusIn(String picture) {
    String marks = picture.replaceAll("[\\[\\]/]", "");
    BitSet cpus = new BitSet();
    IntStream.range(0, CPUS).filter(cpu -> "B1".indexOf(marks.charAt(cpu)) >= 0).forEach(cpus::set);
    return NumberLists.format(cpus);
  }
}
