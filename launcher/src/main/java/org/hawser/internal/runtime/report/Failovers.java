package org.hawser.internal.runtime.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The losses that a rank outlived, for {@code --stats}. */
final class Failovers {
  private static final int MOST_LISTED = 8;

  private Failovers() {}

  static List<String> lines(JobRecord record) {
    if (!record.job.shape().isReplicated()) {
      return List.of();
    }
    List<ProcessRecord> outlived =
        record.all().stream()
            .filter(each -> each.isLost() && !record.speakerOf(each.rank).isLost())
            .sorted(Comparator.comparingLong(each -> each.endedAt))
            .toList();
    List<String> lines = new ArrayList<>(List.of("failovers: " + outlived.size()));
    for (ProcessRecord lost : outlived.subList(0, Math.min(outlived.size(), MOST_LISTED))) {
      lines.add(
          "  at %s rank %s went on without replica %s, which %s"
              .formatted(Units.time(lost.endedAt), lost.rank, lost.replica, lost.loss));
    }
    if (outlived.size() > MOST_LISTED) {
      lines.add("  and " + (outlived.size() - MOST_LISTED) + " more");
    }
    long replaced =
        record.all().stream().filter(each -> each.replacedAt != ProcessRecord.NEVER).count();
    if (replaced > 0) {
      lines.add("replacements: " + replaced);
    }
    return lines;
  }
}
