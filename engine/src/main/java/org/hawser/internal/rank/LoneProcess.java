package org.hawser.internal.rank;

import java.nio.file.Path;
import java.util.SplittableRandom;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.link.Network;
import org.hawser.internal.link.SharedMemory;
import org.hawser.internal.link.SharedMemoryNetwork;
import org.hawser.internal.match.Engine;
import org.hawser.internal.stream.Limits;
import org.jspecify.annotations.Nullable;

/** A program started with plain {@code java}: a job of one rank, with no launcher. */
final class LoneProcess implements RankProcess, FailureHandler {
  private final long jobSeed = new SplittableRandom().nextLong();
  private final Engine engine;

  LoneProcess() {
    JobShape shape = JobShape.uniform(1, 1);
    SharedMemory memory = SharedMemory.inProcess(SharedMemoryNetwork.bytesFor(shape));
    Network network = new SharedMemoryNetwork(memory, shape, 0, this);
    engine = new Engine(shape, 0, network, Limits.forRanks(1), false, new ProcessHost(1, this));
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public int replica() {
    return 0;
  }

  @Override
  public long jobSeed() {
    return jobSeed;
  }

  @Override
  public @Nullable Path jobDirectory() {
    return null;
  }

  @Override
  public void profilingControl(int process) {
    // Only a launcher's --redundant gives it a meaning.
  }

  @Override
  public void afterWorldBarrier() {
    // Nobody can be doomed.
  }

  @Override
  public void finish() {
    // Nobody waits for this process.
  }

  @Override
  public JobFailure abort(int exitCode, String reason) {
    System.out.flush();
    System.err.println("hawser: " + reason);
    Runtime.getRuntime().halt(exitCode);
    return new JobFailure(reason);
  }

  @Override
  public JobFailure fail(String reason) {
    return abort(1, reason);
  }
}
