package org.hawser.internal.core.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridTest {
  @ParameterizedTest
  @CsvSource({
    "6, 0 0, 3 2",
    "7, 0 0, 7 1",
    "6, 0 3 0, 2 3 1",
    "72, 0 0, 9 8",
    "360, 0 0 0, 10 6 6",
    "1, 0 0, 1 1",
    "2147483647, 0 0 0, 2147483647 1 1",
    "1073741824, 0 0 0 0 0, 64 64 64 64 64"
  })
  void shapesAreAsEvenAsCanBe(int ranks, String given, String expected) {
    int[] dims = numbers(given);
    GridShapes.fill(ranks, dims);
    assertThat(dims).isEqualTo(numbers(expected));
  }

  @ParameterizedTest
  @CsvSource({"7, 0 3 0", "6, 2 1", "6, -1 0", "0, 0", "-4, 2 0"})
  void impossibleShapesAreRefused(int ranks, String given) {
    assertThatThrownBy(() -> GridShapes.fill(ranks, numbers(given)))
        .hasMessageContaining("a grid of " + ranks);
  }

  @Test
  void ranksAreInRowMajorOrder() {
    GridTopology grid = new GridTopology(numbers("2 3 4"), new boolean[] {false, true, false}, 30);
    for (int rank = 0; rank < 24; rank++) {
      assertThat(grid.coordinatesOf(rank)).containsExactly(rank / 12, rank / 4 % 3, rank % 4);
      assertThat(grid.rankAt(grid.coordinatesOf(rank))).isEqualTo(rank);
    }
    assertThat(grid.shifted(1, 1, -4)).isEqualTo(9);
    assertThat(grid.shifted(1, 2, Integer.MAX_VALUE)).isEqualTo(SpecialRanks.PROC_NULL);
    assertThat(grid.sliceThrough(17, new boolean[] {true, false, true}))
        .containsExactly(4, 5, 6, 7, 16, 17, 18, 19);
    assertThatThrownBy(() -> grid.rankAt(numbers("2 0 0"))).hasMessageContaining("[2, 0, 0]");
  }

  private static int[] numbers(String text) {
    return Arrays.stream(text.split(" ")).mapToInt(Integer::parseInt).toArray();
  }
}
