package org.hawser.internal.datatype;

import java.util.Arrays;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** The datatypes of a part of an array of several dimensions. Their extent is the whole array's. */
public final class ArrayTypes {
  private ArrayTypes() {}

  /** A box of {@code lengths} from {@code starts} on. */
  public static TypeMap subarray(
      long[] sizes, long[] lengths, long[] starts, boolean isRowMajor, TypeMap element) {
    checkDimensions(sizes);
    TypeMap type = element;
    for (int step = 0; step < sizes.length; step++) {
      int i = isRowMajor ? sizes.length - 1 - step : step;
      if (lengths[i] < 0 || starts[i] < 0 || starts[i] > sizes[i] - lengths[i]) {
        throw new MpiError(
            ErrorClass.ARG,
            lengths[i]
                + " elements from "
                + starts[i]
                + " on do not fit a dimension of "
                + sizes[i]);
      }
      TypeMap part = run(starts[i], lengths[i], type);
      type = Types.spanning(part, sizes[i], type);
    }
    return type;
  }

  /**
   * What {@code rank} holds when {@code blocks} of each dimension are dealt out in turn to a grid
   * of ranks, which is row-major whatever the array is.
   */
  public static TypeMap share(
      int ranks,
      int rank,
      long[] sizes,
      long[] blocks,
      long[] grid,
      boolean isRowMajor,
      TypeMap element) {
    checkDimensions(sizes);
    long[] coordinates = coordinatesOf(rank, ranks, grid);
    TypeMap type = element;
    for (int step = 0; step < sizes.length; step++) {
      int i = isRowMajor ? sizes.length - 1 - step : step;
      if (blocks[i] < 1) {
        throw new MpiError(ErrorClass.ARG, "the block length " + blocks[i] + " is not positive");
      }
      long block = Math.min(blocks[i], Math.max(sizes[i], 1));
      type = Types.spanning(dealt(sizes[i], block, grid[i], coordinates[i], type), sizes[i], type);
    }
    return type;
  }

  /** Whole blocks, and then what is left of a last one. All is in extents, to suit any machine. */
  private static TypeMap dealt(long size, long block, long players, long player, TypeMap old) {
    long wholeBlocks = Math.ceilDiv(size / block - player, players);
    long last = (player + wholeBlocks * players) * block;
    TypeMap round = Types.spanning(run(player * block, block, old), players * block, old);
    TypeMap[] parts = {round, run(last, Math.max(0, size - last), old)};
    return Types.struct(new long[] {wholeBlocks, 1}, new long[2], parts);
  }

  private static TypeMap run(long start, long length, TypeMap old) {
    return Types.indexed(new long[] {length}, new long[] {start}, old);
  }

  private static long[] coordinatesOf(int rank, int ranks, long[] grid) {
    long[] coordinates = new long[grid.length];
    long cells = 1;
    for (int i = grid.length - 1; i >= 0 && cells > 0 && cells <= ranks; i--) {
      coordinates[i] = grid[i] < 1 ? 0 : rank / cells % grid[i];
      cells *= grid[i];
    }
    if (cells != ranks) {
      throw new MpiError(
          ErrorClass.ARG, "the grid " + Arrays.toString(grid) + " is not of " + ranks + " ranks");
    } else if (rank < 0 || rank >= ranks) {
      throw new MpiError(ErrorClass.RANK, "there is no rank " + rank + " among " + ranks);
    }
    return coordinates;
  }

  private static void checkDimensions(long[] sizes) {
    if (sizes.length == 0) {
      throw new MpiError(ErrorClass.DIMS, "the array has no dimensions");
    }
  }
}
