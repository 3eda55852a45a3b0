package org.hawser.internal.runtime.remote;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.hawser.internal.runtime.Seconds;
import org.hawser.internal.runtime.wire.AgentSession;
import org.hawser.internal.runtime.wire.MessageConnection;
import org.jspecify.annotations.Nullable;

/**
 * One task of an agent: gives it, times the agent's silence, and ends it. It has threads of its
 * own.
 */
final class AgentLink {
  /** Tells a running agent its task, and returns when it is ready. */
  interface TaskGiver {
    void give(MessageConnection pipes, Runnable onProgress) throws IOException;
  }

  /** What an agent gets beyond its own time-out, to end its processes before twins take over. */
  static final long FENCE_MILLIS = 1_000;

  private static final long TICK_MILLIS = 50;

  /** A longer gap between ticks means that the launcher itself was suspended or starved. */
  private static final long MAX_TICK_MILLIS = 4 * TICK_MILLIS;

  private static final long MIN_START_MILLIS = 10_000;
  private static final int START_TIMEOUTS = 3;

  private final AgentPipes agent;
  private final AgentSession session;
  private final Duration timeout;
  private final long silenceMillis;
  private final Runnable onEnd;
  private final AtomicLong stalledMillis = new AtomicLong();
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
  private final CountDownLatch dismissed = new CountDownLatch(1);
  private final Thread watcher = Thread.ofPlatform().daemon().name("watch").unstarted(this::watch);
  private volatile boolean isReady;
  private volatile boolean isLeaving;
  private volatile boolean hasRefused;

  /**
   * Takes over {@code agent}.
   *
   * @param silenceMillis how long the agent goes on without word from the launcher
   * @param onEnd runs when the session has closed, for whatever reason
   */
  AgentLink(
      AgentPipes agent,
      AgentSession session,
      Duration timeout,
      long silenceMillis,
      Runnable onEnd) {
    this.agent = agent;
    this.silenceMillis = silenceMillis;
    this.session = session;
    this.timeout = timeout;
    this.onEnd = onEnd;
  }

  void start(TaskGiver giver, Runnable onReady) {
    watcher.start();
    Thread.ofPlatform()
        .daemon()
        .name("agent-setup")
        .start(() -> {
          give(giver);
          onReady.run();
        });
  }

  private void give(TaskGiver giver) {
    Runnable onProgress = () -> stalledMillis.set(0);
    try {
      try {
        MessageConnection pipes = agent.open(onProgress);
        giver.give(pipes, onProgress);
        session.attachFirst(pipes);
        isReady = true;
      } catch (ProtocolException e) {
        hasRefused = true;
        fail(String.valueOf(e.getMessage()));
      } catch (FileSystemException e) {
        hasRefused = true;
        fail(e.toString());
      } catch (IOException e) {
        String cause = agent.explainEnd();
        if (dismissed.getCount() > 0) {
          fail(cause);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void fail(String cause) {
    failure.compareAndSet(null, cause);
    dismissed.countDown();
  }

  private void watch() {
    long startMillis = Math.max(MIN_START_MILLIS, START_TIMEOUTS * timeout.toMillis());
    try {
      long lastNanos = System.nanoTime();
      while (!dismissed.await(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastNanos);
        lastNanos += TimeUnit.MILLISECONDS.toNanos(millis);
        millis = Math.min(millis, MAX_TICK_MILLIS);
        if (isReady) {
          session.countSilence(millis, silenceMillis + FENCE_MILLIS);
          if (session.isClosed()) {
            fail("was silent for " + Seconds.of(timeout) + lastWords());
          } else if (isLeaving && !agent.isAlive() && session.isBroken()) {
            dismiss();
          }
        } else if (stalledMillis.addAndGet(millis) > startMillis) {
          fail("no answer within " + Seconds.of(Duration.ofMillis(startMillis)) + lastWords());
        }
      }
      boolean isWell = session.isAnswering() && isReady;
      session.close();
      onEnd.run();
      agent.end(isWell);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private String lastWords() {
    return agent.lastWords().isEmpty() ? "" : " (" + agent.lastWords() + ")";
  }

  boolean isReady() {
    return isReady;
  }

  /** Why the agent did not get ready or, continuing "the host ...", why it was given up. */
  @Nullable String failure() {
    return failure.get();
  }

  /** Whether there is a failure that another task on that host would meet as well. */
  boolean isHostLost() {
    return failure() != null && !hasRefused;
  }

  /** The agent was told to go, so a hang-up is as good as its answer. */
  void expectLeave() {
    isLeaving = true;
  }

  void dismiss() {
    dismissed.countDown();
  }

  /** Dismisses the agent at the deadline, and returns when the launch command has ended. */
  void awaitEnd(long deadlineNanos) throws InterruptedException {
    var _ = dismissed.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    dismiss();
    watcher.join();
  }
}
