package org.hawser.internal.values;

import org.jspecify.annotations.Nullable;

/** The way into this package. Every method throws {@link ValueError}. */
public final class ValueCodec {
  /** It keeps a thread's stack safe, and so is also how a cycle shows. */
  public static final int MOST_DEPTH = 200;

  public static final int MOST_BYTES = 1 << 30;

  private ValueCodec() {}

  public static byte[] encode(@Nullable Object value) {
    return new ValueWriter(false, MOST_BYTES).encode(value);
  }

  /** For one that holds encoded values, of which one may be as large as any. */
  public static byte[] encodeEnvelope(Object envelope) {
    return new ValueWriter(false, MOST_BYTES + MOST_BYTES / 2).encode(envelope);
  }

  public static @Nullable Object decode(byte[] bytes, Expected expected) {
    return new ValueReader(bytes, false).decode(expected);
  }

  /** A task may also hold lambdas, and the objects that it and they are part of. */
  public static byte[] encodeTask(Object task) {
    return new ValueWriter(true, MOST_BYTES).encode(task);
  }

  public static @Nullable Object decodeTask(byte[] bytes) {
    return new ValueReader(bytes, true).decode(Expected.ANYTHING);
  }

  /** What a function that has been encoded returns, as far as its class tells. */
  public static Expected resultOf(Object function) {
    return LambdaCode.isLambda(function) ? LambdaCode.of(function).result() : Expected.ANYTHING;
  }
}
