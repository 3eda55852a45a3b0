package org.hawser.internal.runtime.agent;

import java.io.IOException;
import org.hawser.internal.runtime.wire.AgentMessage;
import org.hawser.internal.runtime.wire.MessageConnection;

/**
 * Tells the launcher that the agent is at work on a job's start, which with an empty cache takes
 * longer than the launcher would wait in silence. It falls silent after ten minutes.
 */
final class PreparationBeat implements AutoCloseable {
  private static final long PAUSE_MILLIS = 1_000;
  private static final int MOST_BEATS = 600;

  private final MessageConnection pipes;
  private boolean isClosed;

  PreparationBeat(MessageConnection pipes) {
    this.pipes = pipes;
  }

  void start() {
    Thread.ofPlatform().daemon().name("preparation").start(this::beat);
  }

  private synchronized void beat() {
    try {
      for (int beats = 0; beats < MOST_BEATS && !isClosed; beats++) {
        wait(PAUSE_MILLIS);
        if (!isClosed) {
          pipes.send(new AgentMessage.Preparing());
        }
      }
    } catch (IOException | InterruptedException e) {
      // The preparation meets the broken pipes too.
    }
  }

  /** Until this is closed, all other messages must go through here. */
  synchronized void send(AgentMessage message) throws IOException {
    pipes.send(message);
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    notifyAll();
  }
}
