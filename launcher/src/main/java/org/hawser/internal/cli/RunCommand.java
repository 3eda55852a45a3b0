package org.hawser.internal.cli;

import java.io.IOException;
import java.util.List;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.Placement;
import org.hawser.internal.runtime.placement.Placer;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.spec.JobSpecBuilder;

/** {@code hawser run}. */
final class RunCommand {
  private RunCommand() {}

  /** Returns the exit code. */
  static int run(RunArguments arguments, boolean mustResume)
      throws UsageException, IOException, InterruptedException {
    RuntimeHosts hosts = RuntimeHosts.of(List.of(), null, true, System.getenv());
    JobSpecBuilder builder = new JobSpecBuilder(hosts);
    builder.inheritsStreams = true;
    builder.mustResume = mustResume;
    arguments.withDefaultsFrom(System.getenv()).applyTo(builder);
    JobSpec spec = builder.build();
    if (arguments.has(Option.DRY_RUN)) {
      String notice = spec.passedOverNotice(true); // It may be, as no program is looked at.
      if (notice != null) {
        Main.complain(notice);
      }
      Placement placement = Placer.oversubscribing(spec.slotRequest());
      // This refuses the front nodes that a run would refuse.
      var _ = ProcessLayout.of(placement, hosts, spec.launchAgent());
      System.out.print(placement.dryRun());
      return 0;
    }
    try (SignalGuard guard = new SignalGuard(hosts)) {
      try {
        return guard.exitCode(guard.runtime.start(spec).join().exitCode());
      } catch (IllegalStateException e) {
        return guard.exitCode(1); // A signal came before the job began.
      }
    }
  }
}
