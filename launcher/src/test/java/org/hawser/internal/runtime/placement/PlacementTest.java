package org.hawser.internal.runtime.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hawser.internal.runtime.placement.HostListTest.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.UsageException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  private static SlotRequest request(JobShape shape, List<HostEntry> machines, MapBy order) {
    return new SlotRequest(shape, List.of(new HostPool(machines, order)), new int[shape.ranks()]);
  }

  private static Placement place(JobShape shape, List<HostEntry> machines, MapBy order)
      throws UsageException {
    return Placer.oversubscribing(request(shape, machines, order));
  }

  private static String hostsOf(JobShape shape, List<HostEntry> machines, MapBy order)
      throws Exception {
    return hostsOf(place(shape, machines, order));
  }

  private static String hostsOf(Placement placement) {
    return Arrays.stream(placement.shape().processes())
        .mapToObj(process -> placement.machineOf(process).name())
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a:2,b:2,c:2                       | SLOT | 5 | 1 | a a b b c
          a:2,b:2,c:2                       | NODE | 5 | 1 | a b c a b
          a:2,b                             | SLOT | 7 | 1 | a a b a a b a
          a:3,b                             | NODE | 7 | 1 | a b a a a b a
          a:2 max_slots=3;b                 | SLOT | 7 | 1 | a a b a b b b
          a:4,b:4                           | SLOT | 2 | 2 | a a b b
          a,b,c                             | SLOT | 3 | 2 | a b c b c a
          a,b                               | SLOT | 1 | 3 | a b a
          a                                 | NODE | 2 | 2 | a a a a
          a[1-2] front=fa;b[1-2] front=fb   | SLOT | 4 | 2 | a1 a2 b1 b2 b1 b2 a1 a2
          a[1-3] front=fa;pub               | SLOT | 1 | 4 | a1 pub a2 a3
          fa;a1 front=fa;pub                | SLOT | 1 | 2 | fa pub
          """)
  void placesProcesses(String lines, MapBy order, int ranks, int replicas, String expected)
      throws Exception {
    assertThat(hostsOf(JobShape.uniform(ranks, replicas), read(lines.replace(';', '\n')), order))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,b,c                           | 1 | 2 | 9 9 9   | a b
          a,b,c                           | 1 | 2 | 9 0 9   | a c
          a,b,c                           | 1 | 3 | 1 0 9   | a c c
          a,b                             | 4 | 1 | 4 4     | a b a b
          a,b                             | 4 | 1 | 1 4     | a b b b
          a,b                             | 2 | 1 | 4 0     |
          a,b                             | 1 | 2 | 1 0     |
          a[1-2] front=fa;b[1-2] front=fb | 1 | 2 | 9 9 0 9 | a1 b2
          """)
  void followsTheSameRulesPastHostsThatAreFull(
      String lines, int ranks, int replicas, String free, String expected) throws Exception {
    List<HostEntry> machines = read(lines.replace(';', '\n'));
    JobShape shape = JobShape.uniform(ranks, replicas);
    Placement placement =
        new Placer(request(shape, machines, MapBy.SLOT), machines)
            .fit(Arrays.stream(free.split(" ")).mapToInt(Integer::parseInt).toArray());
    assertThat(placement == null ? null : hostsOf(placement)).isEqualTo(expected);
  }

  @Test
  void ranksPerHostReplaceSlotsWithinTheLimit() throws Exception {
    HostPool pool = new HostPool(read("a:8\nb\nc max_slots=1"), MapBy.SLOT).withRanksPerHost(2);
    List<HostEntry> machines = pool.machines();
    assertThat(pool.slots()).isEqualTo(5);
    assertThat(hostsOf(JobShape.uniform(5, 1), machines, MapBy.SLOT)).isEqualTo("a a b b c");
  }

  @Test
  void refusesMoreRanksThanTheLimitsAllow() {
    assertThatThrownBy(() -> hostsOf(JobShape.uniform(5, 1), read("a,b max_slots=2"), MapBy.SLOT))
        .hasMessage("the job has 5 ranks, but the hosts' max_slots allow 4");
  }

  @Test
  void dryRunSkipsAbsentReplicas() throws Exception {
    JobShape shape = new JobShape(new int[] {1, 2, 1});
    assertThat(place(shape, read("ann@a:2,b"), MapBy.SLOT).dryRun())
        .isEqualTo("0 0 a\n1 0 a\n2 0 b\n1 1 b\n");
  }

  @Test
  void twinsAreOnAsManyHostsAndClustersAsThereCanBe() throws Exception {
    Random random = new Random(3);
    for (int trial = 0; trial < 1000; trial++) {
      List<HostEntry> machines = new ArrayList<>();
      for (int host = random.nextInt(8); host >= 0; host--) {
        String front = random.nextInt(4) == 0 ? null : "f" + random.nextInt(3);
        machines.add(
            new HostEntry("n" + host, null, random.nextInt(1, 4), HostEntry.UNLIMITED, front));
      }
      long clusters = machines.stream().map(HostEntry::cluster).distinct().count();
      JobShape shape = new JobShape(random.ints(random.nextInt(1, 12), 1, 10).toArray());
      Placement placement = place(shape, machines, random.nextBoolean() ? MapBy.SLOT : MapBy.NODE);
      for (int rank = 0; rank < shape.ranks(); rank++) {
        List<HostEntry> twins =
            IntStream.iterate(rank, shape::exists, process -> process + shape.ranks())
                .mapToObj(placement::machineOf)
                .toList();
        assertThat(twins.stream().distinct()).hasSize(Math.min(twins.size(), machines.size()));
        assertThat(twins.stream().map(HostEntry::cluster).distinct().count())
            .isEqualTo(Math.min(twins.size(), clusters));
      }
    }
  }
}
