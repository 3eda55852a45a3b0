package org.hawser.internal.rank;

import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.match.Host;
import org.jspecify.annotations.Nullable;

/** Gives an engine real time and real threads. */
final class ProcessHost implements Host {
  private final Backoff backoff;
  private final FailureHandler failures;
  private @Nullable Ticker ticker;

  ProcessHost(int processesOnHost, FailureHandler failures) {
    this.backoff = new Backoff(processesOnHost);
    this.failures = failures;
  }

  void start(Ticker progressThread) {
    ticker = progressThread;
    progressThread.start();
  }

  @Override
  public long idle(long state) {
    return backoff.idle(state);
  }

  @Override
  public void onFailedPoll() {
    backoff.onFailedPoll();
  }

  @Override
  public void onBacklog() {
    if (ticker != null) {
      ticker.hurry();
    }
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public JobFailure fail(String reason) {
    return failures.fail(reason);
  }
}
