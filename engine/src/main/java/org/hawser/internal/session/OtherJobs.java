package org.hawser.internal.session;

import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.core.dynamic.NameService;
import org.hawser.internal.core.dynamic.Ports;
import org.hawser.internal.core.dynamic.Spawner;
import org.hawser.internal.job.UserKey;
import org.hawser.internal.process.RankProcess;

/** What a session needs to deal with other jobs. Most never do, and never make one. */
public record OtherJobs(Ports ports, Spawner spawner, NameService names) {
  static OtherJobs of(WorldState world, RankProcess process) {
    Ports ports = new Ports(world);
    Spawner spawner =
        new Spawner(
            ports,
            process.jobStarter(),
            (exitCode, reason) -> {
              if (!world.engine().incidents().survivesRanks()) {
                throw process.abort(exitCode, reason);
              }
            });
    return new OtherJobs(
        ports, spawner, new NameService(world.engine(), UserKey.cacheDirectory().resolve("names")));
  }
}
