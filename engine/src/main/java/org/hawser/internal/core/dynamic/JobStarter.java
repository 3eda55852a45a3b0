package org.hawser.internal.core.dynamic;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A way for a rank to start a job. */
public interface JobStarter {
  /** The new job connects to {@code port}. The result is its exit code. */
  CompletableFuture<Integer> start(List<Spawner.Program> programs, String port) throws IOException;
}
