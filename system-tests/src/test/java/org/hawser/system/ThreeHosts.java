package org.hawser.system;

import org.hawser.system.cluster.TestHosts;

/** A head node for the launcher, and the hosts h1 and h2 for its jobs. */
final class ThreeHosts extends HostsInUse {
  static final String HEAT = "examples/Heat.java 10 1000";
  static final String HEAT_RESULT = "10 x 10 plate after 1000 steps: mean 40.000000000 degrees";
  static final String FARM = "examples/TaskFarm.java 1000000";
  static final String FARM_RESULT = "78498 primes below 1000000";

  /** Long enough for a busy machine. */
  static final String TIMEOUT = "--failure-timeout 3 ";

  ThreeHosts() throws Exception {
    super(TestHosts.start("head", "h1", "h2"));
  }

  /** {@code hawser run} on the head node, with options that are separated by blanks. */
  Launch fromHead(String options) {
    return Launch.command(hosts.on("head").toArray())
        .with(Launch.HAWSER, "run", "--launch-agent", hosts.launchAgent())
        .with((Object[]) options.split(" "));
  }
}
