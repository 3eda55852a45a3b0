package org.hawser.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.job.JobSockets;

/** {@code hawser status}: asks each job that this user has launched from this machine. */
final class StatusCommand {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final int MAX_REPORT_BYTES = 1 << 20;

  private StatusCommand() {}

  static void run(List<String> words) throws UsageException, IOException, InterruptedException {
    if (!words.isEmpty()) {
      throw new UsageException("status takes no arguments");
    }
    // All are called first, so that they work on their answers at once.
    List<SocketChannel> jobs = new ArrayList<>();
    for (Path folder : JobFolders.own()) {
      try {
        SocketChannel job = SocketChannel.open(StandardProtocolFamily.UNIX);
        job.configureBlocking(false);
        job.connect(UnixDomainSocketAddress.of(folder.resolve(JobSockets.STATUS)));
        jobs.add(job);
      } catch (IOException e) {
        // It is the folder of an agent, or of a job that has ended.
      }
    }
    long deadlineNanos = System.nanoTime() + PATIENCE_NANOS;
    StringBuilder reports = new StringBuilder();
    for (SocketChannel job : jobs) {
      reports.append(read(job, deadlineNanos));
    }
    System.out.print(
        reports.isEmpty() ? "no job of yours was launched here and still runs\n" : reports);
  }

  private static String read(SocketChannel job, long deadlineNanos) throws InterruptedException {
    ByteBuffer report = ByteBuffer.allocate(MAX_REPORT_BYTES);
    try (job) {
      while (report.hasRemaining()) {
        int count = job.finishConnect() ? job.read(report) : 0;
        if (count < 0) {
          break;
        } else if (count == 0 && System.nanoTime() - deadlineNanos > 0) {
          return "a job gives no answer; its launcher may be stopped\n";
        }
        Thread.sleep(count == 0 ? 10 : 0);
      }
    } catch (IOException e) {
      // The job has ended meanwhile.
    }
    return new String(report.array(), 0, report.position(), UTF_8);
  }
}
