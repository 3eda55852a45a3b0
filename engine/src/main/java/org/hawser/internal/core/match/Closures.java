package org.hawser.internal.core.match;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** The families of contexts on which nothing succeeds any more, and why. Any thread may ask. */
final class Closures {
  /** One that is not {@code whole} covers only the collectives. */
  record Closure(long base, boolean isWhole, ErrorClass errorClass, String reason) {
    boolean covers(long context) {
      return isWhole
          ? ContextFamily.has(base, context)
          : ContextFamily.isOfCollective(base, context);
    }

    MpiError error() {
      return new MpiError(errorClass, reason);
    }
  }

  private final Map<Long, Closure> byBase = new ConcurrentHashMap<>();

  /** Returns whether that closes more than was closed. */
  boolean add(Closure closure) {
    Closure known = byBase.get(closure.base);
    if (known != null && (known.isWhole || !closure.isWhole)) {
      return false;
    }
    byBase.put(closure.base, closure);
    return true;
  }

  @Nullable Closure ofFamily(long base) {
    return byBase.get(base);
  }

  @Nullable Closure covering(long context) {
    if (!byBase.isEmpty()) {
      for (Closure closure : byBase.values()) {
        if (closure.covers(context)) {
          return closure;
        }
      }
    }
    return null;
  }
}
