package org.hawser.internal.core.comm;

import java.util.Arrays;
import org.hawser.internal.core.collective.Neighbors;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** A Cartesian topology, with ranks in row-major order. */
public final class GridTopology implements Topology {
  private final int[] dims;
  private final boolean[] periods;
  private final int size;

  /** Checks that the grid has room among {@code ranks}. */
  public GridTopology(int[] dims, boolean[] periods, int ranks) {
    if (periods.length < dims.length) {
      throw new MpiError(
          ErrorClass.ARG, "there are " + periods.length + " periods for " + describe(dims));
    }
    long cells = 1;
    for (int length : dims) {
      cells *= length;
      if (length <= 0) {
        throw new MpiError(ErrorClass.DIMS, describe(dims) + " are not all positive");
      } else if (cells > ranks) {
        throw new MpiError(ErrorClass.DIMS, describe(dims) + " need more than " + ranks + " ranks");
      }
    }
    this.dims = dims.clone();
    this.periods = Arrays.copyOf(periods, dims.length);
    this.size = (int) cells;
  }

  public int size() {
    return size;
  }

  public int[] dims() {
    return dims.clone();
  }

  public boolean[] periods() {
    return periods.clone();
  }

  /** Coordinates wrap round in periodic dimensions. */
  public int rankAt(int[] coordinates) {
    checkOneEach("coordinates", coordinates.length);
    int rank = 0;
    for (int i = 0; i < dims.length; i++) {
      if (!periods[i] && (coordinates[i] < 0 || coordinates[i] >= dims[i])) {
        throw new MpiError(
            ErrorClass.ARG,
            "the coordinates " + Arrays.toString(coordinates) + " are outside " + describe(dims));
      }
      rank = rank * dims[i] + Math.floorMod(coordinates[i], dims[i]);
    }
    return rank;
  }

  public int[] coordinatesOf(int rank) {
    if (rank < 0 || rank >= size) {
      throw new MpiError(ErrorClass.RANK, "there is no rank " + rank + " in a grid of " + size);
    }
    int[] coordinates = new int[dims.length];
    int rest = rank;
    for (int i = dims.length - 1; i >= 0; i--) {
      coordinates[i] = rest % dims[i];
      rest /= dims[i];
    }
    return coordinates;
  }

  /**
   * The rank {@code steps} further along a dimension, or {@link SpecialRanks#PROC_NULL} past an
   * edge.
   */
  public int shifted(int rank, int dimension, long steps) {
    if (dimension < 0 || dimension >= dims.length) {
      throw new MpiError(
          ErrorClass.DIMS, "there is no direction " + dimension + " in " + describe(dims));
    }
    int[] coordinates = coordinatesOf(rank);
    long target = coordinates[dimension] + steps;
    if (!periods[dimension] && (target < 0 || target >= dims[dimension])) {
      return SpecialRanks.PROC_NULL;
    }
    coordinates[dimension] = Math.floorMod(target, dims[dimension]);
    return rankAt(coordinates);
  }

  @Override
  public Neighbors neighbors(int rank) {
    int[] around = new int[2 * dims.length];
    for (int i = 0; i < dims.length; i++) {
      around[2 * i] = shifted(rank, i, -1);
      around[2 * i + 1] = shifted(rank, i, 1);
    }
    return Neighbors.ofGrid(around);
  }

  /** The grid of the dimensions that remain. */
  GridTopology keeping(boolean[] remains) {
    checkOneEach("flags", remains.length);
    int[] keptDims = new int[dims.length];
    boolean[] keptPeriods = new boolean[dims.length];
    int kept = 0;
    for (int i = 0; i < dims.length; i++) {
      if (remains[i]) {
        keptDims[kept] = dims[i];
        keptPeriods[kept++] = periods[i];
      }
    }
    return new GridTopology(Arrays.copyOf(keptDims, kept), keptPeriods, size);
  }

  /** The ranks that differ from {@code rank} only in the dimensions that remain. */
  int[] sliceThrough(int rank, boolean[] remains) {
    GridTopology slice = keeping(remains);
    int[] coordinates = coordinatesOf(rank);
    int[] ranks = new int[slice.size];
    for (int member = 0; member < ranks.length; member++) {
      int[] inSlice = slice.coordinatesOf(member);
      for (int i = 0, kept = 0; i < dims.length; i++) {
        if (remains[i]) {
          coordinates[i] = inSlice[kept++];
        }
      }
      ranks[member] = rankAt(coordinates);
    }
    return ranks;
  }

  static String describe(int[] dims) {
    return "the dimensions " + Arrays.toString(dims);
  }

  private void checkOneEach(String what, int given) {
    if (given < dims.length) {
      throw new MpiError(
          ErrorClass.ARG, "there are " + given + " " + what + " for " + describe(dims));
    }
  }
}
