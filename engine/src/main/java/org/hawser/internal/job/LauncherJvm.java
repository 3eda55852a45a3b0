package org.hawser.internal.job;

import java.util.List;

/** How a JVM that runs the launcher's classes is started. scripts/common.sh does the same. */
public final class LauncherJvm {
  /** They favour a quick start. An ahead-of-time cache serves only the collector that made it. */
  public static final List<String> OPTIONS =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");

  private LauncherJvm() {}
}
