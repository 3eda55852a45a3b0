package org.hawser.internal.runtime.job;

import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.report.JobRecord;
import org.hawser.internal.runtime.supervisor.Supervisor;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Clock;
import org.hawser.internal.wire.ControlMessage.Flush;
import org.hawser.internal.wire.ControlMessage.Recorded;

/** Ties the record for {@code --stats} and {@code --trace} to a job's processes. */
final class JobRecording {
  /** For the processes of a job that is ending to send what they have. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private static final long POLL_MILLIS = 10;

  final JobRecord record;

  private final PreparedJob job;
  private final JobHosts host;

  JobRecording(PreparedJob job, boolean isTraced, JobHosts host) {
    this.job = job;
    this.host = host;
    ProcessLayout layout = job.layout();

    record =
        new JobRecord(
            new JobRecord.Job(
                layout.shape(),
                process -> layout.hostOf(process).name(),
                process -> !layout.hostOf(process).isLocal(),
                job.title()),
            isTraced,
            System::nanoTime,
            host::send);
  }

  void onMessage(int process, ControlMessage message) throws ProtocolException {
    if (message instanceof Recorded recorded) {
      record.add(process, recorded);
    } else if (message instanceof Clock answer) {
      record.add(process, answer);
    }
  }

  /** Before the processes that still run are killed. */
  void collectLast(Supervisor supervisor) throws IOException {
    Map<Integer, Long> reportsWhenAsked = new HashMap<>();
    for (int process : job.shape().processes()) {
      if (supervisor.processes().isConnected(process)) {
        reportsWhenAsked.put(process, record.reports(process));
        host.send(process, new Flush());
      }
    }
    long startNanos = System.nanoTime();
    while (!reportsWhenAsked.isEmpty() && System.nanoTime() - startNanos < PATIENCE.toNanos()) {
      host.poll(POLL_MILLIS, supervisor);
      reportsWhenAsked
          .entrySet()
          .removeIf(asked ->
              record.reports(asked.getKey()) > asked.getValue()
                  || !supervisor.processes().isConnected(asked.getKey()));
    }
  }
}
