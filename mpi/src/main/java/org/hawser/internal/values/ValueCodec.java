package org.hawser.internal.values;

import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The way into this package. Every method throws {@link ValueError}. */
public final class ValueCodec {
  /** It keeps a thread's stack safe, and so is also how a cycle shows. */
  public static final int MOST_DEPTH = 200;

  public static final int MOST_BYTES = 1 << 30;

  private static final ClassValue<AtomicReference<@Nullable Expected>> RESULTS =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable Expected> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private ValueCodec() {}

  public static byte[] encode(@Nullable Object value) {
    return new ValueWriter(false).encode(value);
  }

  public static @Nullable Object decode(byte[] bytes, Expected expected) {
    return new ValueReader(bytes, false).decode(expected);
  }

  /** A task may also hold lambdas, and the objects that it and they are part of. */
  public static byte[] encodeTask(Object task) {
    return new ValueWriter(true).encode(task);
  }

  public static @Nullable Object decodeTask(byte[] bytes) {
    return new ValueReader(bytes, true).decode(Expected.ANYTHING);
  }

  /** What a function that has been encoded returns, as far as its class tells. */
  public static Expected resultOf(Object function) {
    AtomicReference<@Nullable Expected> known = RESULTS.get(function.getClass());
    Expected result = known.get();
    if (result == null) {
      result = Expected.ANYTHING;
      if (Lambdas.isLambda(function)) {
        SerializedLambda lambda = Lambdas.describe(function);
        ClassLoader loader = function.getClass().getClassLoader();
        Class<?> type =
            MethodType.fromMethodDescriptorString(lambda.getInstantiatedMethodType(), loader)
                .returnType();
        result = type == void.class ? result : Expected.of(type);
      }
      known.set(result);
    }
    return result;
  }
}
