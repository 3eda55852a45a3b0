package org.hawser.internal.process;

import java.util.function.BiConsumer;
import org.hawser.internal.core.match.EngineControl;
import org.hawser.internal.core.match.EngineHost;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.jspecify.annotations.Nullable;

/** Gives an engine real time and real threads. */
final class SystemEngineHost implements EngineHost {
  private final Backoff backoff = new Backoff(false);
  private final FailureHandler failures;
  private volatile @Nullable ProgressThread progressThread;

  SystemEngineHost(FailureHandler failures) {
    this.failures = failures;
  }

  void setOversubscribed(boolean is) {
    backoff.isOversubscribed = is;
  }

  /** Who hears that a process of another job could not be reached, and why. */
  volatile BiConsumer<Integer, String> onGuestMissed = (_, _) -> {};

  void onLongWait(Runnable listener) {
    backoff.onLongWait = listener;
  }

  synchronized void startProgressThread(EngineControl engine) {
    if (progressThread == null) {
      engine.expectTicks();
      ProgressThread started = new ProgressThread(engine);
      started.setUncaughtExceptionHandler(
          (_, cause) -> failures.fail("the progress thread failed: " + cause));
      progressThread = started;
      started.start();
    }
  }

  @Override
  public JobFailure withdraw(String reason) {
    return failures.withdraw(reason);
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
    ProgressThread started = progressThread;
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
