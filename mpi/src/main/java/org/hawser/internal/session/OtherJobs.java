package org.hawser.internal.session;

import org.hawser.internal.comm.World;
import org.hawser.internal.dynamic.Names;
import org.hawser.internal.dynamic.Ports;
import org.hawser.internal.dynamic.Spawner;
import org.hawser.internal.job.UserKey;
import org.hawser.internal.rank.RankProcess;

/** What a session needs to deal with other jobs. Most never do, and never make one. */
public record OtherJobs(Ports ports, Spawner spawner, Names names) {
  static OtherJobs of(World world, RankProcess process) {
    Ports ports = new Ports(world);
    Spawner spawner =
        new Spawner(
            ports,
            (exitCode, reason) -> {
              throw process.abort(exitCode, reason);
            });
    return new OtherJobs(ports, spawner, new Names(UserKey.cacheDirectory().resolve("names")));
  }
}
