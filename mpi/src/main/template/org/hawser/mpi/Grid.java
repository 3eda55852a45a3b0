package org.hawser.mpi;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.OptionalInt;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Construction;
import org.hawser.internal.core.comm.GridShapes;
import org.hawser.internal.core.comm.GridTopology;
import org.hawser.internal.core.comm.SpecialRanks;

/**
 * Ranks in a Cartesian grid, each of which holds a block of a larger array.
 *
 * {@snippet class=Snippets region=grid}
 */
public final class Grid extends Communicator {
  private final GridTopology topology;
  private final Halo halo;

  private Grid(CommState comm) {
    super(comm);
    topology = comm.grid();
    halo = new Halo(comm);
  }

  static Grid arrange(CommState parent, int[] lengths, boolean[] wraps) {
    int[] dims = lengths.clone();
    GridShapes.fill(parent.size(), dims);
    GridTopology topology = new GridTopology(dims, wraps, parent.size());
    if (topology.size() != parent.size() || wraps.length != dims.length) {
      throw new IllegalArgumentException(
          ("grid: " + parent.size() + " ranks do not fill the lengths " + Arrays.toString(lengths))
              + (wraps.length == dims.length ? "" : " with " + wraps.length + " flags"));
    }
    return new Grid(requireNonNull(Construction.connect(parent, topology)));
  }

  /** The number of ranks along a dimension. Dimensions count from 0. */
  public int length(int dimension) {
    return topology.dims()[checked(dimension)];
  }

  /** This rank's place along a dimension. */
  public int coordinate(int dimension) {
    return topology.coordinatesOf(rank())[checked(dimension)];
  }

  /** The rank at a place. */
  public int rankAt(int... coordinates) {
    return call("rankAt", () -> topology.rankAt(coordinates));
  }

  /** The rank so many steps on, or back, along a dimension. It is empty beyond an edge. */
  public OptionalInt neighbor(int dimension, int steps) {
    int found = topology.shifted(rank(), checked(dimension), steps);
    return found == SpecialRanks.PROC_NULL ? OptionalInt.empty() : OptionalInt.of(found);
  }

  /**
   * The ranks that differ from this one only in those dimensions: {@code along(1)} is its row. It
   * is collective.
   */
  public Grid along(int... dimensions) {
    boolean[] remains = new boolean[topology.dims().length];
    for (int dimension : dimensions) {
      remains[checked(dimension)] = true;
    }
    return call("along", () -> new Grid(Construction.slice(comm, remains)));
  }

  /**
   * Fills the <em>halo</em> of this rank's block from its neighbors' blocks, corners included. The
   * halo is the outermost {@code width} cells at both ends of each of the grid's dimensions. Beyond
   * an edge of the grid it stays as it is. All ranks must call it.
   *
   * @param cells the block with its halo, row by row
   * @param shape the block's lengths, halo included, and none for one dimension. Any that the grid
   *     lacks come last, and have no halo
   */
  public void exchangeHalo(Slice<?> cells, int width, int... shape) {
    call("exchangeHalo", () -> halo.fill(cells.writable(), width, shape));
  }

  // Repeat for $type: byte, boolean, char, short, int, long, float, double
  /** As {@link #exchangeHalo(Slice, int, int...)}. */
  public void exchangeHalo($type[] cells, int width, int... shape) {
    exchangeHalo(Slice.of(cells), width, shape);
  }

  /** As {@link #exchangeHalo(Slice, int, int...)}, in a grid of one or two dimensions. */
  public void exchangeHalo($type[][] rows, int width) {
    call("exchangeHalo", () -> halo.fill(rows, ElementType.$TYPE, width));
  }

  // End of repeat.

  private int checked(int dimension) {
    int count = topology.dims().length;
    if (dimension < 0 || dimension >= count) {
      throw new IllegalArgumentException(
          "a grid of " + count + " dimensions has none " + dimension);
    }
    return dimension;
  }
}
