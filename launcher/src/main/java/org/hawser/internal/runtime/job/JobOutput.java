package org.hawser.internal.runtime.job;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.hawser.internal.recording.Recorder;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.report.EventLog;
import org.hawser.internal.runtime.report.JobEvent;
import org.hawser.internal.runtime.report.TraceFile;
import org.hawser.internal.runtime.spec.StreamSpec;
import org.hawser.internal.runtime.stdio.JobStreams;
import org.hawser.internal.runtime.stdio.OutputEnd;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.hawser.internal.runtime.supervisor.Supervisor;
import org.hawser.internal.runtime.supervisor.SupervisorOutput;
import org.hawser.internal.wire.ControlMessage;
import org.jspecify.annotations.Nullable;

/** Takes what a supervisor has to tell to the job's streams and files. */
final class JobOutput implements SupervisorOutput {
  private final JobStreams streams;
  private final JobHistory history;
  private final ProcessLayout layout;
  private final @Nullable JobRecording recording;
  private final @Nullable Path trace;

  JobOutput(
      PreparedJob job,
      JobHosts host,
      JobStreams streams,
      JobHistory history,
      Consumer<String> notices) {
    this.history = history;
    StreamSpec options = job.spec().streams();
    layout = job.layout();
    trace = options.trace();
    recording = options.records() ? new JobRecording(job, trace != null, host) : null;
    this.streams = streams;
    Path file = options.events();
    if (file != null && history.events == null) {
      history.events = new EventLog(file, layout.shape(), notices);
      onEvent(JobEvent.of(JobEvent.Kind.JOB_START, JobEvent.WHOLE_JOB));
    }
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
  public boolean isBackedUp() {
    return streams.isBackedUp();
  }

  @Override
  public void onEvent(JobEvent event) {
    history.onEvent(event);
    if (history.events != null) {
      history.events.add(event, process -> layout.hostOf(process).name());
    }
    if (recording != null) {
      recording.record.add(event);
    }
  }

  @Override
  public int maxEvents() {
    return recording == null ? Recorder.OFF : recording.record.maxEvents();
  }

  @Override
  public void onRecord(int process, ControlMessage message) throws ProtocolException {
    if (recording != null) {
      recording.onMessage(process, message);
    }
  }

  /** Before the processes that still run are killed. */
  void collectLast(Supervisor supervisor) throws IOException {
    if (recording != null) {
      recording.collectLast(supervisor);
    }
  }

  /** The lines of {@code --stats} on ranks and failovers. */
  List<String> statistics() {
    return recording == null ? List.of() : recording.record.statistics();
  }

  void finish(Outcome outcome) throws InterruptedException {
    if (recording != null) {
      recording.record.add(
          new JobEvent(
              JobEvent.Kind.JOB_END, JobEvent.WHOLE_JOB, outcome.exitCode(), outcome.report()));
    }
    history.endEvents(outcome);
    if (recording != null && trace != null) {
      TraceFile.write(recording.record, trace.toAbsolutePath(), streams::notice);
    }
  }
}
