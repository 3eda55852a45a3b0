package org.hawser.internal.core.match;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class EngineLockTest {
  private static final int TURNS = 500;

  private int count;

  @Test
  void noUpdateIsLostWhileTheBiasIsRevoked() throws InterruptedException {
    for (int round = 0; round < 500; round++) {
      EngineLock lock = new EngineLock(true, null);
      AtomicBoolean hasStarted = new AtomicBoolean();
      count = 0;
      Thread second =
          Thread.ofPlatform()
              .start(() -> {
                hasStarted.set(true);
                for (int turn = 0; turn < TURNS; turn++) {
                  increment(lock);
                }
              });
      int turns = 0;
      for (int left = TURNS; left > 0; left -= hasStarted.get() ? 1 : 0) {
        increment(lock);
        turns++;
      }
      second.join();
      assertThat(count).isEqualTo(turns + TURNS);
    }
  }

  @Test
  void anotherThreadGetsInOnlyWhileTheFirstWaits() {
    EngineLock lock = new EngineLock(true, null);
    lock.lock();
    lock.lock();
    assertThat(canAnotherEnter(lock)).isFalse();
    int holds = lock.suspend();
    assertThat(canAnotherEnter(lock)).isTrue();
    lock.resume(holds);
    lock.unlock();
    assertThat(canAnotherEnter(lock)).isFalse();
    lock.unlock();
    assertThat(canAnotherEnter(lock)).isTrue();
  }

  private void increment(EngineLock lock) {
    lock.lock();
    count++;
    lock.unlock();
  }

  private static boolean canAnotherEnter(EngineLock lock) {
    return CompletableFuture.supplyAsync(
            () -> {
              boolean isInside = lock.tryLock();
              if (isInside) {
                lock.unlock();
              }
              return isInside;
            },
            Thread.ofPlatform()::start)
        .join();
  }
}
