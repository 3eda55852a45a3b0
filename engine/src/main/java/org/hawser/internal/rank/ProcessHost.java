package org.hawser.internal.rank;

import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.match.Host;
import org.hawser.internal.match.Services;
import org.jspecify.annotations.Nullable;

/** Gives an engine real time and real threads. */
final class ProcessHost implements Host {
  private final Backoff backoff;
  private final FailureHandler failures;
  private volatile @Nullable Ticker ticker;

  ProcessHost(int processesOnHost, FailureHandler failures) {
    this.backoff = new Backoff(processesOnHost);
    this.failures = failures;
  }

  void onLongWait(Runnable listener) {
    backoff.onLongWait = listener;
  }

  synchronized void startTicker(Services engine) {
    if (ticker == null) {
      engine.expectTicks();
      Ticker started = new Ticker(engine);
      started.setUncaughtExceptionHandler(
          (_, cause) -> failures.fail("the progress thread failed: " + cause));
      ticker = started;
      started.start();
    }
  }

  @Override
  public long idle(long state) {
    return backoff.idle(state);
  }

  @Override
  public int eagerLooks() {
    return backoff.eagerLooks();
  }

  @Override
  public void onFailedPoll() {
    backoff.onFailedPoll();
  }

  @Override
  public void onBacklog() {
    Ticker started = ticker;
    if (started != null) {
      started.hurry();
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
