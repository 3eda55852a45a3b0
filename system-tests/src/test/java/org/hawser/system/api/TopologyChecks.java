package org.hawser.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.api.Checks.NEXT;
import static org.hawser.system.api.Checks.PREVIOUS;
import static org.hawser.system.api.Checks.RANK;
import static org.hawser.system.api.Checks.SIZE;
import static org.hawser.system.api.Checks.WORLD;
import static org.hawser.system.api.Checks.assertFails;
import static org.hawser.system.api.Checks.ints;

import mpi.CartComm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.MPI;

/** Grids, graphs and the neighbour collectives. */
public final class TopologyChecks {
  private TopologyChecks() {}

  public static void aGridIsShiftedAndSliced() {
    int columns = SIZE / 2;
    CartComm grid = WORLD.createCart(new int[] {2, columns}, new boolean[] {false, true}, true);
    assertThat(grid.isNull()).isEqualTo(RANK >= 2 * columns);
    if (grid.isNull()) {
      return;
    }
    int row = RANK / columns;
    assertThat(grid.dup().getTopo().coords).containsExactly(row, RANK % columns);
    assertThat(grid.getRank(new int[] {1, -1})).isEqualTo(2 * columns - 1);
    assertThat(grid.shift(0, 1).getRankDest()).isEqualTo(row == 0 ? RANK + columns : MPI.PROC_NULL);
    assertThat(grid.shift(0, 1).getRankSource())
        .isEqualTo(row == 0 ? MPI.PROC_NULL : RANK - columns);
    CartComm column = grid.sub(new boolean[] {true, false});
    int[] members = new int[2];
    column.allGather(new int[] {RANK}, 1, MPI.INT, members, 1, MPI.INT);
    assertThat(members).containsExactly(RANK % columns, RANK % columns + columns);
    assertThat(column.getTopology()).isEqualTo(MPI.CART);
    assertThat(grid.sub(new boolean[2]).getSize()).isOne();
  }

  public static void aMissingNeighboursBlockIsLeftAlone() {
    CartComm line = WORLD.createCart(new int[] {SIZE}, new boolean[1], false);
    int[] around = {-7, -7};
    line.neighborAllGather(new int[] {RANK}, 1, MPI.INT, around, 1, MPI.INT);
    assertThat(around).containsExactly(RANK == 0 ? -7 : PREVIOUS, NEXT == 0 ? -7 : NEXT);
    line.iNeighborAllToAll(new int[] {1, 2}, 1, MPI.INT, around, 1, MPI.INT).waitFor();
    assertThat(around).containsExactly(RANK == 0 ? -7 : 2, NEXT == 0 ? -7 : 1);
  }

  public static void aStarsCentreHearsFromEveryone() {
    int[] index = ints(SIZE, i -> SIZE - 1 + i);
    int[] edges = ints(2 * (SIZE - 1), i -> i < SIZE - 1 ? i + 1 : 0);
    GraphComm star = WORLD.createGraph(index, edges, false);
    int[] neighbors = star.getNeighbors(RANK);
    int degree = RANK == 0 ? SIZE - 1 : 1;
    int[] heard = new int[degree];
    star.neighborAllGatherv(
        new int[] {RANK}, 1, MPI.INT, heard, ints(degree, _ -> 1), ints(degree, i -> i), MPI.INT);
    assertThat(heard).isEqualTo(neighbors);
    assertThat(star.getDims().edges).isEqualTo(edges);
    assertFails(MPI.ERR_TOPOLOGY, "not a distributed graph", star::getDistGraphNeighbors);
  }

  public static void oneRankMayDescribeADistributedRing() {
    int edges = RANK == 0 ? SIZE : 0;
    GraphComm ring =
        WORLD.createDistGraph(
            ints(edges, i -> i),
            ints(edges, _ -> 1),
            ints(edges, i -> (i + 1) % SIZE),
            ints(edges, i -> 10 + i),
            MPI.INFO_NULL,
            false);
    DistGraphNeighbors own = ring.getDistGraphNeighbors();
    assertThat(
            new int[] {
              own.getInDegree(), own.getSource(0), own.getSourceWeight(0), own.getDestination(0)
            })
        .containsExactly(1, PREVIOUS, 10 + PREVIOUS, NEXT);
    GraphComm back =
        WORLD.createDistGraphAdjacent(new int[] {NEXT}, new int[] {PREVIOUS}, MPI.INFO_NULL, false);
    int[] one = {1};
    int[] heard = new int[2];
    back.neighborAllToAllv(new int[] {0, RANK}, one, one, MPI.INT, heard, one, one, MPI.INT);
    assertThat(heard).containsExactly(0, NEXT);
    assertThat(back.getDistGraphNeighbors().isWeighted()).isFalse();
    assertThat(back.getTopology()).isEqualTo(MPI.DIST_GRAPH);
  }
}
