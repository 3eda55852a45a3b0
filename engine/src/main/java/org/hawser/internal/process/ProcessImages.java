package org.hawser.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.ImageReport;
import org.jspecify.annotations.Nullable;

/** Has the preloaded library take images of this process. See {@code copying.c}. */
final class ProcessImages {
  // Places in the results.
  private static final int IS_COPY = 0;
  private static final int MAY_PASS = 1;
  private static final int MARKED_OUTPUTS = 2;
  private static final int INPUT_BYTES = 3;
  private static final int JOURNAL_HEAD = 4;
  private static final int JOURNAL_TAIL = 5;
  private static final int IMAGE_BYTES = 6;
  private static final int WRITER = 7;

  /** What the original learns. {@code writer} is the id of the child that writes, or 0. */
  record TakenImage(ImageReport report, long writer) {}

  private static volatile int copiesMade;

  private ProcessImages() {}

  /** Returns twice: at once in the original, and with null in each copy. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread takes the images.
  static @Nullable TakenImage take(ImageOrder order, String name) {
    if (!TwinCalls.IS_LOADED) {
      return new TakenImage(
          new ImageReport("was started without Hawser's library", false, 0, 0, 0, 0, 0), 0);
    }
    long[] results = new long[WRITER + 1];
    byte[] refusal =
        takeImage(
            order.purpose().number,
            name.getBytes(UTF_8),
            order.mark().getBytes(UTF_8),
            classPath().getBytes(UTF_8),
            results);
    if (results[IS_COPY] != 0) {
      copiesMade++;
      return null;
    }
    return new TakenImage(
        new ImageReport(
            new String(refusal, UTF_8),
            results[MAY_PASS] != 0,
            (int) results[MARKED_OUTPUTS],
            results[INPUT_BYTES],
            results[JOURNAL_HEAD],
            results[JOURNAL_TAIL],
            results[IMAGE_BYTES]),
        Math.max(0, results[WRITER]));
  }

  private static String classPath() {
    return System.getProperty("java.class.path", "")
        + ":"
        + System.getProperty("jdk.module.path", "");
  }

  /**
   * Waits for the writer's end, and then tells why it has failed, or nothing. A copy is not told.
   */
  static void awaitWriter(long writer, int copiesBefore, Consumer<String> listener) {
    if (copiesMade == copiesBefore) {
      String failure = new String(failureOf(writer), UTF_8);
      if (copiesMade == copiesBefore) {
        listener.accept(failure);
      }
    }
  }

  static int copiesMade() {
    return copiesMade;
  }

  /** One of Hawser's variables, which a copy has been given anew. */
  static @Nullable String variable(String name) {
    if (copiesMade == 0) {
      return System.getenv(name);
    }
    byte[] value = variableOfCopy(name.getBytes(UTF_8));
    return value == null ? null : new String(value, UTF_8);
  }

  private static native byte[] takeImage(
      int purpose, byte[] name, byte[] mark, byte[] classPath, long[] results);

  private static native byte[] failureOf(long writer);

  private static native byte @Nullable [] variableOfCopy(byte[] name);
}
