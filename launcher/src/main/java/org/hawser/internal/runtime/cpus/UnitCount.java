package org.hawser.internal.runtime.cpus;

import java.io.IOException;
import java.util.Locale;

/**
 * How many such units the launcher has taken every host to have. It counts ranks before it logs in
 * anywhere, so it goes by its own machine, and each host checks that.
 */
public record UnitCount(CpuUnit unit, int count, int ranksPerUnit) {
  void check(CpuTopology host) throws IOException {
    int found = host.all(unit).size();
    if (found != count) {
      throw new IOException(
          ("it has %s for the job, but the ranks were counted for the launcher's %s; give each host"
                  + " its slots (here %s), and use --map-by %s")
              .formatted(
                  unit.counted(found),
                  count,
                  found * ranksPerUnit,
                  unit.name().toLowerCase(Locale.ROOT)));
    }
  }
}
