package org.hawser.internal.simulation;

import java.util.concurrent.locks.LockSupport;

/** Code with a stack of its own that runs only while its one caller waits for it. */
final class Coroutine {
  /** Unwinds a coroutine that is ended from outside. */
  private static final class Ended extends Error {
    private static final long serialVersionUID = 1;

    Ended() {
      super(null, null, false, false);
    }
  }

  private final Thread thread;
  private Thread caller;
  private volatile boolean hasTurn;
  private boolean mustEnd;
  private boolean isOver;

  Coroutine(Runnable body) {
    thread =
        Thread.ofVirtual()
            .start(() -> {
              try {
                awaitTurn();
                body.run();
              } catch (Ended expected) {
                // Its stack is unwound, which is all that end() wants.
              } finally {
                isOver = true;
                giveTurnBack();
              }
            });
  }

  /** From outside: runs it until it pauses or is over. */
  void resume() {
    if (isOver) {
      return;
    }
    caller = Thread.currentThread();
    hasTurn = true;
    LockSupport.unpark(thread);
    while (hasTurn) {
      LockSupport.park();
    }
  }

  /** From outside. */
  void end() {
    mustEnd = true;
    resume();
  }

  /** From inside. */
  void pause() {
    giveTurnBack();
    awaitTurn();
  }

  private void giveTurnBack() {
    hasTurn = false;
    LockSupport.unpark(caller);
  }

  private void awaitTurn() {
    while (!hasTurn) {
      LockSupport.park();
    }
    if (mustEnd) {
      throw new Ended();
    }
  }
}
