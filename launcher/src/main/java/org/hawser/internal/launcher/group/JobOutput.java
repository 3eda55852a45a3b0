package org.hawser.internal.launcher.group;

import java.nio.file.Path;
import org.hawser.internal.launcher.report.EventLog;
import org.hawser.internal.launcher.report.JobEvent;
import org.hawser.internal.launcher.stdio.JobStreams;
import org.hawser.internal.launcher.stdio.OutputEnd;
import org.hawser.internal.launcher.stdio.StreamOptions;
import org.jspecify.annotations.Nullable;

/** Takes what a supervisor has to tell to the job's streams and files. */
final class JobOutput implements Supervisor.Output {
  private final JobStreams streams;
  private final @Nullable EventLog events;

  JobOutput(Layout layout, JobStreams streams, StreamOptions options) {
    this.streams = streams;
    Path file = options.events();
    events =
        file == null
            ? null
            : new EventLog(
                file, layout.shape(), process -> layout.siteOf(process).name(), streams::notice);
    onEvent(JobEvent.of(JobEvent.Kind.JOB_START, JobEvent.WHOLE_JOB));
  }

  @Override
  public void notice(String text) {
    streams.notice(text);
  }

  @Override
  public void end(int process, OutputEnd how) {
    streams.end(process, how);
  }

  @Override
  public void onEvent(JobEvent event) {
    if (events != null) {
      events.add(event);
    }
  }

  void finish(Outcome outcome) throws InterruptedException {
    onEvent(
        new JobEvent(
            JobEvent.Kind.JOB_END, JobEvent.WHOLE_JOB, outcome.exitCode(), outcome.report()));
    if (events != null) {
      events.finish();
    }
  }
}
