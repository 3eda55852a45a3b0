package org.hawser.internal.launcher.group;

import java.util.Arrays;
import java.util.List;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.launcher.remote.Site;

/**
 * Where a job's processes run.
 *
 * @param sites those that have a process; at most one is this machine
 * @param siteByProcess indexes into {@code sites}
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record Layout(JobShape shape, List<Site> sites, int[] siteByProcess) {
  Site siteOf(int process) {
    return sites.get(siteByProcess[process]);
  }

  int[] processesAt(int site) {
    return Arrays.stream(shape.processes()).filter(p -> siteByProcess[p] == site).toArray();
  }

  boolean isAllLocal() {
    return sites.size() == 1 && sites.getFirst().isLocal();
  }

  /** Names a process for users, with its host unless that goes without saying. */
  String describe(int process) {
    return shape.describe(process) + (isAllLocal() ? "" : " on " + siteOf(process).name());
  }
}
