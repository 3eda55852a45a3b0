package org.hawser.internal.core.match;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.hawser.internal.inspect.PendingMessage;
import org.hawser.internal.inspect.Snapshot;
import org.hawser.internal.inspect.Snapshot.Standstill;
import org.hawser.internal.replication.stream.Streams;
import org.jspecify.annotations.Nullable;

/**
 * A question to the threads that wait in an engine. Each answers for itself, between two turns of
 * its wait, so one that answers twice has looked again in between.
 */
public final class WaiterQuery {
  /** Tells whose a context is. */
  public interface ContextNames {
    /** Fills in the communicator, and hides a tag that is not the program's. */
    PendingMessage describe(PendingMessage.Role role, long context, int peer, int tag);

    /** The collective that a message with this hidden tag is for, such as "a bcast". */
    String collectiveOf(int tag);
  }

  /**
   * {@code standstill} is null if frames wait to leave or may come from another job, or a thread is
   * due.
   */
  public record Answer(
      Thread thread,
      Throwable stack,
      @Nullable Standstill standstill,
      List<PendingMessage> awaited,
      List<PendingMessage> unreceived) {}

  /** Collects as many transfers as a snapshot holds. */
  static final class Transfers {
    private final @Nullable ContextNames names;
    private final List<PendingMessage> list = new ArrayList<>();

    Transfers(@Nullable ContextNames names) {
      this.names = names;
    }

    void add(PendingMessage.Role role, long context, int peer, int tag) {
      if (names != null && list.size() < Snapshot.MAX_TRANSFERS) {
        list.add(
            names.describe(
                role,
                context,
                Math.max(peer, PendingMessage.ANY),
                Math.max(tag, PendingMessage.ANY)));
      }
    }
  }

  private final List<Answer> answers = new CopyOnWriteArrayList<>();

  public List<Answer> answers() {
    return answers;
  }

  private boolean isAnsweredBy(Thread thread) {
    for (Answer answer : answers) {
      if (answer.thread.equals(thread)) {
        return true;
      }
    }
    return false;
  }

  void answer(
      @Nullable Awaited wait,
      long waits,
      Streams streams,
      Matcher matcher,
      @Nullable ContextNames names) {
    if (isAnsweredBy(Thread.currentThread())) {
      return;
    }
    streams.flush();
    Transfers awaited = new Transfers(names);
    if (wait != null) {
      wait.describe(awaited);
    }
    Transfers unreceived = new Transfers(names);
    matcher.describeWaiting(unreceived);
    Standstill standstill =
        streams.hasBacklog() || streams.welcomesGuests() || streams.decisions().awaitsEntry()
            ? null
            : streams.standstill(waits);
    answers.add(
        new Answer(
            Thread.currentThread(), new Throwable(), standstill, awaited.list, unreceived.list));
  }
}
