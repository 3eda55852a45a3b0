package org.hawser.internal.runtime.job;

import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.stdio.ImagePlace;
import org.hawser.internal.runtime.stdio.JobStreams;
import org.hawser.internal.runtime.stdio.Pipes;
import org.hawser.internal.runtime.supervisor.CopyStarter;
import org.hawser.internal.transport.tcp.Sockets;
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.ImageReport;

/** Starts the copies that replace a job's lost replicas, and joins their streams to the job's. */
final class JobCopies implements CopyStarter {
  private final JobHosts hosts;
  private final JobStreams streams;

  /** Numbers images and the streams of copies, beyond those of the first processes. */
  private int owners;

  JobCopies(JobShape shape, JobHosts hosts, JobStreams streams) {
    this.hosts = hosts;
    this.streams = streams;
    owners = shape.processLimit();
  }

  @Override
  public HostState prepare(int host) {
    return hosts.prepare(host);
  }

  @Override
  public PendingCopy expectCopyOf(int original) {
    int owner = owners++;
    String name = "image-" + owner;
    ImagePlace place = streams.expectCopyOf(original, hosts::wake);
    return new PendingCopy() {
      private boolean isOffered;

      @Override
      public ImageOrder order() {
        return new ImageOrder(ImageOrder.Purpose.REPLACEMENT, name, streams.mark());
      }

      @Override
      public boolean isReady(ImageReport image) {
        isOffered = image.isTaken();
        place.onReport(image);
        return place.isReached();
      }

      @Override
      public void start(int copy, int formerHost, ImageReport image) {
        Pipes pipes = hosts.restore(copy, formerHost, streams.inputOf(copy), original, owner, name);
        streams.attachCopy(copy, pipes, place, image.inputBytes());
      }

      @Override
      public void drop() {
        place.drop();
        if (isOffered) {
          Sockets.close(hosts.readImage(original, owner, name)); // That ends its writer.
        }
      }
    };
  }
}
