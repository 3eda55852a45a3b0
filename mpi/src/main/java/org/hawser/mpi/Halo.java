package org.hawser.mpi;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Completions;
import org.hawser.internal.core.comm.Items;
import org.hawser.internal.core.comm.PointToPoint;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.comm.SendMode;
import org.hawser.internal.core.comm.SpecialRanks;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.values.ValueError;
import org.jspecify.annotations.Nullable;

/** Exchanges the faces of blocks, one dimension after another, which also fills the corners. */
final class Halo {
  /** The cells that lie from {@code start} on along one dimension, for the halo's width. */
  private interface Face {
    Items at(long start);
  }

  private final CommState comm;
  private final int dimensions;

  /** Apart from the program's messages, so that no wildcard of its takes a face. */
  Halo(CommState grid) {
    comm = grid.duplicate().resilience().revokedWith(grid);
    dimensions = grid.grid().dims().length;
  }

  @Nullable Void fill(Slice<?> cells, int width, int[] given) {
    long[] shape =
        given.length == 0
            ? new long[] {cells.length()}
            : Arrays.stream(given).asLongStream().toArray();
    check(shape, width);
    if (Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b)
        != (double) cells.length()) {
      throw new IllegalArgumentException(
          "the shape " + Arrays.toString(shape) + " is not that of " + cells);
    }
    long outer = 1;
    for (int dimension = 0; dimension < dimensions; dimension++) {
      long inner = cells.length() / outer / shape[dimension];
      TypeMap face =
          Types.vector(outer, width * inner, shape[dimension] * inner, cells.element.map);
      exchange(
          dimension,
          shape[dimension],
          width,
          start ->
              Items.of(cells.memory, cells.origin + start * inner * cells.element.size, 1, face));
      outer *= shape[dimension];
    }
    return null;
  }

  /** Rows are arrays of their own, so the faces are copied. */
  @Nullable Void fill(Object[] rows, ElementType element, int width) {
    int columns = rows.length == 0 ? 0 : Array.getLength(rows[0]);
    check(new long[] {rows.length, columns}, width);
    for (Object row : rows) {
      if (Array.getLength(row) != columns) {
        throw new IllegalArgumentException(
            "the rows have " + columns + " and " + Array.getLength(row) + " cells");
      }
    }
    for (int dimension = 0; dimension < dimensions; dimension++) {
      boolean isAcross = dimension == 1;
      int length = isAcross ? columns : rows.length;
      List<Patch> halos = new ArrayList<>();
      exchange(
          dimension,
          length,
          width,
          start -> {
            Patch patch =
                isAcross
                    ? new Patch(rows, element, 0, rows.length, (int) start, width)
                    : new Patch(rows, element, (int) start, width, 0, columns);
            patch.copy(true);
            if (start == 0 || start == length - width) {
              halos.add(patch);
            }
            return Slice.ofArray(patch.cells).items();
          });
      halos.forEach(patch -> patch.copy(false));
    }
    return null;
  }

  private static final class Patch {
    final Object cells;
    private final Object[] rows;
    private final int firstRow;
    private final int height;
    private final int firstColumn;
    private final int width;

    Patch(
        Object[] rows, ElementType element, int firstRow, int height, int firstColumn, int width) {
      this.rows = rows;
      this.firstRow = firstRow;
      this.height = height;
      this.firstColumn = firstColumn;
      this.width = width;
      cells = element.primitive.newArray((long) height * width * element.size);
    }

    void copy(boolean isFromRows) {
      for (int row = 0; row < height; row++) {
        if (isFromRows) {
          System.arraycopy(rows[firstRow + row], firstColumn, cells, row * width, width);
        } else {
          System.arraycopy(cells, row * width, rows[firstRow + row], firstColumn, width);
        }
      }
    }
  }

  private void check(long[] shape, int width) {
    if (shape.length < dimensions) {
      throw new IllegalArgumentException(
          "a block of the shape "
              + Arrays.toString(shape)
              + " does not suit a grid of "
              + dimensions
              + " dimensions");
    }
    for (int i = 0; i < shape.length; i++) {
      if (width < 1 || shape[i] < (i < dimensions ? 3L * width : 1)) {
        throw new IllegalArgumentException(
            "a block of the shape "
                + Arrays.toString(shape)
                + " cannot hold two halos of the width "
                + width
                + " and as many cells between");
      }
    }
  }

  /** The tag says which way a face goes, since both neighbors may be the same rank. */
  private void exchange(int dimension, long length, int width, Face face) {
    PointToPoint messenger = comm.messenger();
    List<RequestState> requests = new ArrayList<>();
    long bytes = 0;
    for (int side = 0; side < 2; side++) {
      int neighbor = comm.grid().shifted(comm.rank(), dimension, 2L * side - 1);
      if (neighbor != SpecialRanks.PROC_NULL) {
        Items room = face.at(side == 0 ? 0 : length - width);
        bytes = room.bytes();
        requests.add(messenger.startReceive(room, neighbor, 1 - side));
        requests.add(
            messenger.startSend(
                SendMode.STANDARD,
                face.at(side == 0 ? width : length - 2L * width),
                neighbor,
                side));
      }
    }
    Completions all = new Completions(comm.engine(), requests.toArray(RequestState[]::new));
    boolean _ = all.all(true);
    for (int i = 0; i < requests.size(); i++) {
      RuntimeException error = all.error(i);
      if (error != null) {
        throw error;
      } else if (i % 2 == 0 && all.receipt(i).bytes() != bytes) {
        throw new ValueError(
            "the block of rank " + all.receipt(i).source() + " has a smaller face than this one's");
      }
    }
  }
}
