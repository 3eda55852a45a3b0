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
      TypeMap part = Types.indexed(new long[] {lengths[i]}, new long[] {starts[i]}, type);
      type = spanning(sizes[i], type, part);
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
      type = spanning(sizes[i], type, dealt(sizes[i], block, grid[i], coordinates[i], type));
    }
    return type;
  }

  /** Whole blocks, and then what is left of a last one. */
  private static TypeMap dealt(long size, long block, long players, long player, TypeMap old) {
    long wholeBlocks = Math.ceilDiv(size / block - player, players);
    long last = (player + wholeBlocks * players) * block;
    TypeMap[] parts = {Types.vector(wholeBlocks, block, players * block, old), old};
    long[] lengths = {wholeBlocks > 0 ? 1 : 0, Math.max(0, size - last)};
    return Types.struct(
        lengths, new long[] {player * block * old.extent(), last * old.extent()}, parts);
  }

  private static TypeMap spanning(long size, TypeMap old, TypeMap part) {
    return Types.resized(part, 0, Types.contiguous(size, old).extent());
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
