package org.hawser.internal.job;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's handlers of signals, which are named as in {@code USR1}. The JDK has no other way to
 * them than {@code sun.misc.Signal}, and the compiler no way to allow that class but reflection.
 */
public final class JavaSignals {
  private static final List<String> USUAL =
      List.of("HUP", "INT", "TERM", "USR1", "USR2", "ALRM", "XCPU");
  private static final Class<?> SIGNAL = find("sun.misc.Signal");
  private static final Class<?> HANDLER = find("sun.misc.SignalHandler");

  private JavaSignals() {}

  private static Class<?> find(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw new LinkageError("this JVM lacks the module jdk.unsupported", e);
    }
  }

  /**
   * {@code action} runs on a new thread each time. A SIGHUP, SIGINT or SIGTERM that is ignored
   * stays so.
   */
  public static void handle(String name, Runnable action) {
    var _ = replace(name, handlerFor(action));
  }

  /** Null if the program handles none of the signals that tell it to do something. */
  public static @Nullable String anyHandled() {
    return USUAL.stream().filter(name -> handlerOf(name) != null).findFirst().orElse(null);
  }

  /** What the signal would run. Null if that is the JDK's or a native library's, or nothing. */
  public static synchronized @Nullable Runnable handlerOf(String name) {
    // The JDK shows a handler only to whoever replaces it, who must pass on what comes meanwhile.
    CompletableFuture<Boolean> restored = new CompletableFuture<>();
    Object handler = replace(name, handlerFor(() -> restored.thenRun(() -> raise(name)).join()));
    if (handler == null) {
      return null;
    }
    var _ = replace(name, handler);
    restored.complete(true);
    return handler.getClass().getModule().equals(SIGNAL.getModule())
        ? null
        : () -> run(handler, name);
  }

  private static Object handlerFor(Runnable action) {
    InvocationHandler calls =
        (_, method, arguments) -> {
          if (method.getDeclaringClass() == Object.class) {
            return method.invoke(action, arguments);
          }
          action.run();
          return null;
        };
    return Proxy.newProxyInstance(
        JavaSignals.class.getClassLoader(), new Class<?>[] {HANDLER}, calls);
  }

  /** Returns the one before. Null if the JVM keeps the signal to itself, as it does with -Xrs. */
  private static @Nullable Object replace(String name, Object handler) {
    try {
      return SIGNAL.getMethod("handle", SIGNAL, HANDLER).invoke(null, signal(name), handler);
    } catch (InvocationTargetException e) {
      return null;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static void run(Object handler, String name) {
    try {
      HANDLER.getMethod("handle", SIGNAL).invoke(handler, signal(name));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the handler of SIG" + name + " failed", e.getCause());
    }
  }

  private static void raise(String name) {
    try {
      SIGNAL.getMethod("raise", SIGNAL).invoke(null, signal(name));
    } catch (ReflectiveOperationException e) {
      // Java has no handler for it.
    }
  }

  private static Object signal(String name) throws ReflectiveOperationException {
    return SIGNAL.getConstructor(String.class).newInstance(name);
  }
}
