package org.hawser.bench;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * A measured line of the Markdown table.
 *
 * @param judged what the target applies to: the ratio, or without one Hawser's figure
 * @param ratios those of each round, if there is a peer
 */
record Result(
    String name, String hawser, String peer, double judged, List<Double> ratios, double target) {
  static final String HEADER =
      """
      | Work | Hawser | Compared with | Ratio (range over rounds) | At most |
      | --- | --- | --- | --- | --- |\
      """;

  String line() {
    return "| " + String.join(" | ", name, hawser, peer, ratio(), verdict()) + " |";
  }

  static String rounded(double figure) {
    String pattern = figure >= 100 ? "%,.0f" : Math.abs(figure) < 0.01 ? "%.2f" : "%.3g";
    return String.format(Locale.ROOT, pattern, figure);
  }

  private String ratio() {
    if (ratios.isEmpty()) {
      return "";
    }
    double least = Collections.min(ratios);
    return String.format(
        Locale.ROOT, "%.2f (%.2f to %.2f)", judged, least, Collections.max(ratios));
  }

  private String verdict() {
    if (Double.isNaN(target)) {
      return "";
    }
    String limit = BigDecimal.valueOf(target).stripTrailingZeros().toPlainString();
    return judged <= target ? limit : limit + ", **missed**";
  }
}
