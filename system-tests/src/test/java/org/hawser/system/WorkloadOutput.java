package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.hawser.system.programs.Workload;

/** Checks every line that a {@link Workload} printed: none wrong, lost, doubled or out of order. */
final class WorkloadOutput {
  private WorkloadOutput() {}

  static void check(Result result, int ranks, int rounds) {
    List<String> lines = result.exited(0).lines();
    assertThat(lines).as("%s", result).hasSize(ranks * rounds);
    List<List<String>> linesByRank = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      String prefix = rank + " ";
      linesByRank.add(lines.stream().filter(line -> line.startsWith(prefix)).toList());
      assertThat(linesByRank.get(rank)).as("rank %d of %s", rank, result).hasSize(rounds);
    }
    long state = 0;
    for (int round = 0; round < rounds; round++) {
      long[] seen = new long[ranks];
      for (int rank = 0; rank < ranks; rank++) {
        seen[rank] = Long.parseLong(linesByRank.get(rank).get(round).split(" ", -1)[3]);
        state = Workload.mix(state, seen[rank]);
      }
      for (int rank = 0; rank < ranks; rank++) {
        long sum = Workload.expectedSum(rank, ranks, round);
        assertThat(linesByRank.get(rank).get(round))
            .as("%s", result)
            .isEqualTo(rank + " " + round + " " + sum + " " + seen[rank] + " " + state);
      }
    }
  }
}
