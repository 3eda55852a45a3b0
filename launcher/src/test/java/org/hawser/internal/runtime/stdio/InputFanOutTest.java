package org.hawser.internal.runtime.stdio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class InputFanOutTest {
  @TempDir Path folder;

  @Test
  void aReadErrorIsReportedAndIsNoEnd() throws Exception {
    InputStream broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new IOException("Input/output error");
          }

          @Override
          public int read(byte[] into, int offset, int room) throws IOException {
            return read();
          }
        };
    assertThat(failureOf(new SequenceInputStream(new ByteArrayInputStream(new byte[9]), broken)))
        .isEqualTo("cannot read standard input: Input/output error");
  }

  @Test
  void soIsALaggingTwinsShareThatCannotBeKept() throws Exception {
    assertThat(failureOf(new ByteArrayInputStream(new byte[2 * Spool.MEMORY_BYTES])))
        .contains("cannot hold", "no room");
  }

  /** Feeds one of two twins, whose pipe must stay open until the job is over. */
  private String failureOf(InputStream source) throws Exception {
    CompletableFuture<String> failure = new CompletableFuture<>();
    InputFanOut input = new InputFanOut(source, 0, 2, folder.resolve("no room"), failure::complete);
    AtomicBoolean hasEnded = new AtomicBoolean();
    ByteArrayOutputStream pipe =
        new ByteArrayOutputStream() {
          @Override
          public void close() {
            hasEnded.set(true);
          }
        };
    FutureTask<Void> feeding =
        new FutureTask<>(() -> {
          input.feed(0, pipe);
          return null;
        });
    Thread feeder = Thread.ofPlatform().daemon().start(feeding);
    String reason = failure.get();
    await().until(() -> !feeder.isAlive() || feeder.getState() == Thread.State.WAITING);
    assertThat(hasEnded).isFalse();
    input.close();
    feeding.get();
    assertThat(hasEnded).isTrue();
    return reason;
  }
}
