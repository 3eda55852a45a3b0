package org.hawser.internal.values;

import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;

/**
 * Takes a lambda apart and puts it together, by the two methods that the compiler adds for a
 * serializable one. A class gives back only the lambdas that its own source has.
 */
final class Lambdas {
  private static final ClassValue<Method> DESCRIBERS = methods("writeReplace");
  private static final ClassValue<Method> MAKERS =
      methods("$deserializeLambda$", SerializedLambda.class);

  private Lambdas() {}

  static boolean isLambda(Object value) {
    return value.getClass().isHidden() && value.getClass().isSynthetic();
  }

  static SerializedLambda describe(Object lambda) {
    if (!(lambda instanceof Serializable)) {
      throw new ValueError(
          ("a lambda of " + lambda.getClass().getNestHost().getName() + " cannot travel:")
              + " write it in the call itself, or declare it as a RankPool.Task, Action or Mapper");
    }
    try {
      return (SerializedLambda) DESCRIBERS.get(lambda.getClass()).invoke(lambda);
    } catch (ReflectiveOperationException e) {
      throw new ValueError("a lambda cannot be taken apart: " + e, e);
    }
  }

  static Object make(Class<?> owner, SerializedLambda description) {
    try {
      return MAKERS.get(owner).invoke(null, description);
    } catch (ReflectiveOperationException e) {
      throw new ValueError(
          owner.getName() + " has no such lambda here: do all ranks run the same program?", e);
    }
  }

  private static ClassValue<Method> methods(String name, Class<?>... parameters) {
    return new ClassValue<>() {
      @Override
      protected Method computeValue(Class<?> type) {
        try {
          Method method = type.getDeclaredMethod(name, parameters);
          method.setAccessible(true);
          return method;
        } catch (NoSuchMethodException | InaccessibleObjectException e) {
          throw new ValueError(
              "the lambdas of " + type.getNestHost().getName() + " cannot travel: " + e, e);
        }
      }
    };
  }
}
