package org.hawser.internal.core.comm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** Chooses the shape of a grid. */
public final class GridShapes {
  private final List<Integer> divisors = new ArrayList<>();
  private final int[] trial;
  private int[] best;

  private GridShapes(int cells, int dimensions) {
    for (int divisor = 1; divisor <= cells / divisor; divisor++) {
      if (cells % divisor == 0) {
        divisors.add(divisor);
        if (divisor != cells / divisor) {
          divisors.add(cells / divisor);
        }
      }
    }
    Collections.sort(divisors);
    trial = new int[dimensions];
    best = new int[dimensions];
    Arrays.fill(best, 1);
    best[0] = cells;
  }

  /**
   * Replaces the zeros in {@code dims} so that the grid has {@code ranks} cells. The new lengths
   * are as close to each other as they can be, the largest first.
   */
  public static void fill(int ranks, int[] dims) {
    int left = ranks;
    int free = 0;
    for (int length : dims) {
      if (length < 0 || (length > 0 && left % length != 0)) {
        throw misfit(ranks, dims);
      }
      left /= Math.max(length, 1);
      free += length == 0 ? 1 : 0;
    }
    if (left < 1 || (free == 0 && left > 1)) {
      throw misfit(ranks, dims);
    } else if (free == 0) {
      return;
    }
    GridShapes shapes = new GridShapes(left, free);
    shapes.search(0, left, left);
    for (int i = 0, next = 0; i < dims.length; i++) {
      if (dims[i] == 0) {
        dims[i] = shapes.best[next++];
      }
    }
  }

  /** Tries every descending way to write {@code cells} as the lengths from {@code at} on. */
  private void search(int at, int cells, int longest) {
    if (cells == 1) {
      Arrays.fill(trial, at, trial.length, 1);
      if (isBetter()) {
        best = trial.clone();
      }
      return;
    }
    for (int length : divisors) {
      // The shortest side is at most the root.
      boolean isTooLong =
          at == 0 && length - Math.pow(cells, 1.0 / trial.length) > spread(best) + 1;
      if (at == trial.length || length > longest || isTooLong) {
        return;
      } else if (length > 1 && cells % length == 0) {
        trial[at] = length;
        search(at + 1, cells / length, length);
      }
    }
  }

  /** Of two that spread alike, the one whose short sides are longer has less surface. */
  private boolean isBetter() {
    int order = spread(best) - spread(trial);
    for (int i = trial.length - 1; order == 0 && i >= 0; i--) {
      order = trial[i] - best[i];
    }
    return order > 0;
  }

  private static int spread(int[] descending) {
    return descending[0] - descending[descending.length - 1];
  }

  private static MpiError misfit(int ranks, int[] dims) {
    return new MpiError(
        ErrorClass.DIMS,
        GridTopology.describe(dims) + " cannot make a grid of " + ranks + " ranks");
  }
}
