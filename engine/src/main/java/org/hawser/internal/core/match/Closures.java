package org.hawser.internal.core.match;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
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

  /** So many are kept beyond those in use, for the messages that were still on their way. */
  static final int REMEMBERED = 256;

  private final Map<Long, Closure> byBase = new ConcurrentHashMap<>();

  // These change under the engine's lock.
  private final List<Long> oldestFirst = new ArrayList<>();
  private int sweepAt = 2 * REMEMBERED;

  /** Returns whether that closes more than was closed. */
  boolean add(Closure closure) {
    Closure known = byBase.get(closure.base);
    if (known != null && (known.isWhole || !closure.isWhole)) {
      return false;
    }
    byBase.put(closure.base, closure);
    if (known == null) {
      oldestFirst.add(closure.base);
    }
    return true;
  }

  /** Now and then, forgets the old ones whose bases are not {@code inUse}. */
  void sweep(Supplier<Set<Long>> inUse) {
    if (oldestFirst.size() >= sweepAt) {
      Set<Long> kept = inUse.get();
      oldestFirst
          .subList(0, oldestFirst.size() - REMEMBERED)
          .removeIf(base -> !kept.contains(base) && byBase.remove(base) != null);
      sweepAt = 2 * oldestFirst.size();
    }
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
