package org.hawser.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * One line of the table: Hawser against the best of its peers.
 *
 * @param target the most that the ratio should be, or without peers the figure; NaN for none
 */
record Row(String name, String unit, double target, Figure hawser, List<? extends Figure> peers) {
  static final String HEADER =
      """
      | Work | Hawser | Best peer | Ratio (range over rounds) | Target |
      | --- | --- | --- | --- | --- |\
      """;

  /** Runs everything once per round, because the machine's speed changes within seconds. */
  String measure(int rounds) throws IOException, InterruptedException {
    List<Figure> launches = new ArrayList<>(List.of(hawser));
    launches.addAll(peers);
    double[][] figures = new double[launches.size()][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int turn = 0; turn < launches.size(); turn++) {
        int index = (round + turn) % launches.size();
        figures[index][round] = launches.get(index).measure();
      }
    }
    double own = median(figures[0]);
    if (peers.isEmpty()) {
      return format("| %s | %.1f %s | | | %s |", name, own, unit, verdict(own));
    }
    int best = 1;
    for (int index = 2; index < figures.length; index++) {
      best = median(figures[index]) < median(figures[best]) ? index : best;
    }
    double[] theirs = figures[best];
    double[] ratios = new double[rounds];
    Arrays.setAll(ratios, round -> figures[0][round] / theirs[round]);
    Arrays.sort(ratios);
    double ratio = own / median(theirs);
    return format("| %s | %s %s ", name, rounded(own), unit)
        + format("| %s %s, %s ", rounded(median(theirs)), unit, launches.get(best).label())
        + format(
            "| %.2f (%.2f to %.2f) | %s |", ratio, ratios[0], ratios[rounds - 1], verdict(ratio));
  }

  private String verdict(double figure) {
    return Double.isNaN(target) ? "" : target + (figure <= target ? ", met" : ", MISSED");
  }

  private static double median(double[] figures) {
    double[] sorted = figures.clone();
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static String rounded(double figure) {
    return figure >= 100 ? format("%.0f", figure) : format("%.3g", figure);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not on the class path.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
