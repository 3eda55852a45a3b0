package org.hawser.internal.core.comm;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.hawser.internal.core.collective.Team;
import org.hawser.internal.core.match.ContextFamily;
import org.hawser.internal.core.match.WaiterQuery;
import org.hawser.internal.inspect.PendingMessage;

/** Knows a process's communicators by their contexts, without keeping any alive. */
final class CommunicatorNames implements WaiterQuery.ContextNames {
  private static final int FEWEST_BEFORE_SWEEP = 64;

  private final List<WeakReference<CommState>> known = new ArrayList<>();
  private int sweepAt = FEWEST_BEFORE_SWEEP;

  synchronized void add(CommState communicator) {
    if (known.size() >= sweepAt) {
      known.removeIf(each -> each.refersTo(null));
      sweepAt = 2 * known.size() + FEWEST_BEFORE_SWEEP;
    }
    known.add(new WeakReference<>(communicator));
  }

  synchronized List<Long> contexts() {
    return known.stream()
        .map(WeakReference::get)
        .filter(Objects::nonNull)
        .map(CommState::context)
        .toList();
  }

  @Override
  public synchronized PendingMessage describe(
      PendingMessage.Role role, long context, int peer, int tag) {
    for (WeakReference<CommState> reference : known) {
      CommState each = reference.get();
      if (each != null && ContextFamily.has(each.context(), context)) {
        return new PendingMessage(
            role, peer, each.context() == context ? tag : PendingMessage.HIDDEN, nameOf(each));
      }
    }
    return new PendingMessage(role, peer, PendingMessage.HIDDEN, "");
  }

  @Override
  public String collectiveOf(int tag) {
    return Team.collectiveOf(tag);
  }

  /** The digits tell unnamed ones apart, and are the same on every member. */
  private static String nameOf(CommState communicator) {
    return communicator.name().isEmpty()
        ? "communicator #" + HexFormat.of().toHexDigits((short) communicator.context())
        : communicator.name();
  }
}
