package org.hawser.internal.values;

import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One lambda of a program's source. Its instances are taken apart and put together by the two
 * methods that the compiler adds for a serializable lambda, so a class gives back only its own.
 */
final class LambdaCode {
  /** No name or descriptor of the JVM has it. */
  private static final String SEPARATOR = "\0";

  private static final int PARTS = 9;

  private static final ClassValue<AtomicReference<@Nullable Sent>> SENT =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable Sent> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  /** It has an entry for each lambda of the program at most. */
  private static final Map<String, LambdaCode> RECEIVED = new ConcurrentHashMap<>();

  /** What the sender knows of all instances of a lambda's class. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  record Sent(Method describer, Class<?> owner, byte[] name, Expected result) {
    SerializedLambda describe(Object lambda) {
      return describeBy(describer, lambda);
    }
  }

  private final String[] parts;
  private final int kind;
  private final Class<?> owner;
  private final Method maker;

  private LambdaCode(String name) throws ReflectiveOperationException {
    parts = name.split(SEPARATOR, PARTS);
    kind = Integer.parseInt(parts[4]);
    owner = Class.forName(parts[0], false, Thread.currentThread().getContextClassLoader());
    maker = owner.getDeclaredMethod("$deserializeLambda$", SerializedLambda.class);
    maker.setAccessible(true);
  }

  static boolean isLambda(Object value) {
    return value.getClass().isHidden() && value.getClass().isSynthetic();
  }

  static Sent of(Object lambda) {
    AtomicReference<@Nullable Sent> known = SENT.get(lambda.getClass());
    Sent sent = known.get();
    if (sent == null) {
      sent = examine(lambda);
      known.set(sent);
    }
    return sent;
  }

  private static Sent examine(Object lambda) {
    String host = lambda.getClass().getNestHost().getName();
    if (!(lambda instanceof Serializable)) {
      throw new ValueError(
          ("a lambda of " + host + " cannot travel:")
              + " write it in the call itself, or declare it as a RankPool.Task, Action or Mapper");
    }
    try {
      Method describer = lambda.getClass().getDeclaredMethod("writeReplace");
      describer.setAccessible(true);
      SerializedLambda code = describeBy(describer, lambda);
      ClassLoader loader = lambda.getClass().getClassLoader();
      Class<?> owner = Class.forName(code.getCapturingClass().replace('/', '.'), false, loader);
      Class<?> result =
          MethodType.fromMethodDescriptorString(code.getInstantiatedMethodType(), loader)
              .returnType();
      ByteSink name = new ByteSink();
      name.putString(
          String.join(
              SEPARATOR,
              owner.getName(),
              code.getFunctionalInterfaceClass(),
              code.getFunctionalInterfaceMethodName(),
              code.getFunctionalInterfaceMethodSignature(),
              Integer.toString(code.getImplMethodKind()),
              code.getImplClass(),
              code.getImplMethodName(),
              code.getImplMethodSignature(),
              code.getInstantiatedMethodType()));
      return new Sent(
          describer,
          owner,
          name.toArray(),
          result == void.class ? Expected.ANYTHING : Expected.of(result));
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new ValueError("the lambdas of " + host + " cannot travel: " + e, e);
    }
  }

  private static SerializedLambda describeBy(Method describer, Object lambda) {
    try {
      return (SerializedLambda) describer.invoke(lambda);
    } catch (ReflectiveOperationException e) {
      throw new ValueError("a lambda cannot be taken apart: " + e, e);
    }
  }

  static Object make(String name, @Nullable Object[] captures) {
    LambdaCode known = RECEIVED.get(name);
    try {
      LambdaCode code = known == null ? new LambdaCode(name) : known;
      String[] parts = code.parts;
      Object lambda =
          code.maker.invoke(
              null,
              new SerializedLambda(
                  code.owner,
                  parts[1],
                  parts[2],
                  parts[3],
                  code.kind,
                  parts[5],
                  parts[6],
                  parts[7],
                  parts[8],
                  captures));
      if (known == null) {
        RECEIVED.put(name, code);
      }
      return lambda;
    } catch (ReflectiveOperationException e) {
      throw new ValueError(
          "this rank's "
              + name.split(SEPARATOR, 2)[0]
              + " has no such lambda: do all ranks run the same program?",
          e);
    }
  }
}
