package org.hawser.internal.core.match;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.BooleanSupplier;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.replication.stream.Incoming;
import org.hawser.internal.replication.stream.Streams;
import org.jspecify.annotations.Nullable;

/**
 * What happens to a rank apart from its program's calls: another rank fails, or a <em>bulletin</em>
 * comes, which is a message between engines. A leader logs when each takes effect, as it does a
 * task's step, so twins see the same failures at the same points of the program.
 *
 * <p>One twin may have finished an operation that another has not when its context is closed. So
 * the layers above {@linkplain #check ask again} after every wait, and both fail. No send is cut
 * short: the receiver of a closed context takes each message and drops it, which also returns the
 * credit.
 */
public final class Incidents {
  /** It runs under the engine's lock, and may {@link #post} and {@link #revoke}. */
  public interface Listener {
    void onFailure(int rank);

    void onBulletin(int source, ByteBuffer bulletin);

    /** The bases of the communicators that the program can still reach. */
    List<Long> contextsInUse();
  }

  /** Ranks whose common operations fail when one of them does. It counts while it is reachable. */
  public static final class Circle {
    private final long base;
    private final int[] ranks;
    private final boolean isWhole;

    /** The family with which this one is revoked. */
    private final long owner;

    private Circle(long base, int[] ranks, boolean isWhole, long owner) {
      this.owner = owner;
      this.base = base;
      this.ranks = ranks;
      this.isWhole = isWhole;
    }
  }

  /** The context of bulletins. */
  static final long CONTEXT = 3;

  static final long NONE = -1;

  private static final int FEWEST_BEFORE_SWEEP = 64;

  @SuppressWarnings(
      "ArrayRecordComponent") // Each has a receive of its own, which tells them apart.
  private record Arrived(int source, byte[] bytes, Receive receive) {}

  private final Engine engine;
  private final Streams streams;
  private final Matcher matcher;
  private final FailureHandler failures;
  private final Closures closures;
  private final ArrayDeque<Arrived> bulletins = new ArrayDeque<>();
  private final List<WeakReference<Circle>> circles = new ArrayList<>();
  private int sweepAt = FEWEST_BEFORE_SWEEP;
  private final Set<Integer> failed = new CopyOnWriteArraySet<>();
  private volatile boolean isAny;
  private @Nullable Listener listener;

  Incidents(Engine engine, Streams streams, Matcher matcher, FailureHandler failures) {
    this.engine = engine;
    this.streams = streams;
    this.matcher = matcher;
    this.failures = failures;
    this.closures = matcher.closures;
    matcher.incidents = this;
  }

  /** Before the first call. */
  public void setListener(Listener listener) {
    this.listener = listener;
  }

  public boolean survivesRanks() {
    return streams.survivesRanks();
  }

  /** As {@code --with-ft ulfm} does from the start. Twins call it at the same point. */
  public void surviveRanks() {
    engine.exclusively(() -> {
      streams.surviveRanks();
    });
  }

  /**
   * A new process is about to take the place of a rank that has failed, and none of whose messages
   * wait. What was closed stays so.
   */
  public void renew(int rank) {
    engine.exclusively(() -> {
      failed.remove(rank);
      streams.renew(rank);
    });
  }

  /** Whether a rank has failed or a context is closed. Until then no check can fail. */
  public boolean isAny() {
    return isAny;
  }

  public boolean hasFailed(int rank) {
    return isAny && failed.contains(rank);
  }

  public int failedCount() {
    return failed.size();
  }

  /** In the order in which this rank has learnt of them. */
  public Iterable<Integer> failedRanks() {
    return failed;
  }

  public boolean isClosed(long base) {
    Closures.Closure closure = isAny ? closures.ofFamily(base) : null;
    return closure != null && closure.isWhole();
  }

  /** Throws if the whole family is closed. */
  public void check(long base) {
    if (isClosed(base)) {
      throw requireNonNull(errorOfCollectives(base));
    }
  }

  /** Null unless the family's collectives are closed. */
  public @Nullable MpiError errorOfCollectives(long base) {
    Closures.Closure closure = isAny ? closures.ofFamily(base) : null;
    return closure == null ? null : closure.error();
  }

  /**
   * Closes a family's collectives, or its {@code whole}, once one of the ranks has failed. The
   * caller keeps the result for as long as it uses the family. It is null unless the job survives
   * ranks.
   */
  public @Nullable Circle enroll(long base, int[] ranks, boolean isWhole) {
    return survivesRanks() ? add(new Circle(base, ranks, isWhole, base)) : null;
  }

  /** Revokes a family whenever its {@code owner} is. The caller keeps the result, as above. */
  public Circle tie(long base, long owner) {
    return add(new Circle(base, new int[0], true, owner));
  }

  private Circle add(Circle circle) {
    engine.exclusively(() -> {
      if (circles.size() >= sweepAt) {
        circles.removeIf(each -> each.refersTo(null));
        sweepAt = 2 * circles.size() + FEWEST_BEFORE_SWEEP;
      }
      circles.add(new WeakReference<>(circle));
      failed.forEach(rank -> closeIfIn(circle, rank));
      if (circle.owner != circle.base && isClosed(circle.owner)) {
        boolean _ = revoke(circle.base);
      }
    });
    return circle;
  }

  /** Under the engine's lock. Returns whether that is news. */
  public boolean revoke(long base) {
    if (!close(
        new Closures.Closure(base, true, ErrorClass.REVOKED, "the communicator is revoked"))) {
      return false;
    }
    for (WeakReference<Circle> reference : circles) {
      Circle circle = reference.get();
      if (circle != null && circle.owner == base) {
        boolean _ = revoke(circle.base);
      }
    }
    return true;
  }

  /** Under the engine's lock. The bytes must stay as they are. */
  public void post(int destination, byte[] bulletin) {
    Operation _ =
        engine.startSend(
            CONTEXT, destination, 0, false, bulletin, 0, Layout.CONTIGUOUS, bulletin.length);
  }

  /**
   * Completes when a wildcard receive does, or when a failure makes {@code isAlarming} true. The
   * receive stays posted.
   */
  public Operation watch(Receive receive, BooleanSupplier isAlarming) {
    Receive.Watch watch = new Receive.Watch(receive, isAlarming);
    engine.exclusively(watch::begin);
    return watch;
  }

  static MpiError failureOfSource() {
    return new MpiError(ErrorClass.PROC_FAILED, "the source has failed");
  }

  void onBulletin(Incoming message) {
    byte[] bytes = new byte[Math.toIntExact(message.bytes())];
    Receive receive = new Receive().into(bytes, 0, Layout.CONTIGUOUS, bytes.length);
    bulletins.add(new Arrived(message.source(), bytes, receive));
    message.deliverTo(receive);
  }

  /**
   * The next that can take effect, or {@link #NONE}.
   *
   * <pre>
   * a failure  | what has come from the rank: 31 bits | rank: 31 | 1 |
   * a bulletin | 0                                    | source: 31 | 0 |
   * </pre>
   */
  long next() {
    if (!bulletins.isEmpty() && bulletins.element().receive.isComplete) {
      return (long) bulletins.element().source << 1;
    } else if (streams.lostCount() == failed.size()) {
      return NONE;
    }
    int rank = streams.nextLost(0);
    while (failed.contains(rank)) {
      rank = streams.nextLost(rank + 1);
    }
    return failureIncident(rank);
  }

  private long failureIncident(int rank) {
    return (long) (streams.fingerprintOf(rank) & Integer.MAX_VALUE) << Integer.SIZE
        | (long) rank << 1
        | 1;
  }

  /** On a follower: whether the leader's incident can take effect here yet. */
  boolean isAtHand(long incident) {
    int rank = (int) incident >>> 1;
    boolean isFailure = (incident & 1) != 0;
    Arrived bulletin = isFailure ? null : firstFrom(rank);
    if (bulletin != null && bulletin.receive.isComplete) {
      return true;
    } else if (streams.isLost(rank) && (!isFailure || incident != failureIncident(rank))) {
      throw cannotFollow(rank);
    }
    return streams.isLost(rank);
  }

  /**
   * Each of a rank's replicas has fed other twins, so their streams may end at different points.
   */
  JobFailure cannotFollow(int lostRank) {
    return failures.withdraw(
        "did not get the same last messages from rank "
            + lostRank
            + " as its twin, and was given up");
  }

  void apply(long incident) {
    int rank = (int) incident >>> 1;
    if ((incident & 1) != 0) {
      applyFailure(rank);
      return;
    }
    Arrived bulletin = requireNonNull(firstFrom(rank));
    bulletins.remove(bulletin);
    requireNonNull(listener).onBulletin(rank, ByteBuffer.wrap(bulletin.bytes));
  }

  /** What the rank has said and nobody has heard yet was as good as never said. */
  private void applyFailure(int rank) {
    failed.add(rank);
    isAny = true;
    bulletins.removeIf(bulletin -> bulletin.source == rank);
    for (WeakReference<Circle> reference : circles) {
      Circle circle = reference.get();
      if (circle != null) {
        closeIfIn(circle, rank);
      }
    }
    streams.loseOpenMessagesOf(rank);
    matcher.onFailure();
    if (listener != null) {
      listener.onFailure(rank);
    }
  }

  private void closeIfIn(Circle circle, int rank) {
    for (int member = 0; member < circle.ranks.length; member++) {
      if (circle.ranks[member] == rank) {
        String reason = "rank " + member + " has failed";
        boolean _ =
            close(
                new Closures.Closure(circle.base, circle.isWhole, ErrorClass.PROC_FAILED, reason));
      }
    }
  }

  private boolean close(Closures.Closure closure) {
    boolean isNews = closures.add(closure);
    isAny = true;
    if (isNews) {
      matcher.close(closure);
      closures.sweep(this::basesInUse);
    }
    return isNews;
  }

  private Set<Long> basesInUse() {
    Set<Long> bases = new HashSet<>(listener == null ? List.of() : listener.contextsInUse());
    for (WeakReference<Circle> reference : circles) {
      Circle circle = reference.get();
      if (circle != null) {
        bases.add(circle.base);
      }
    }
    return bases;
  }

  private @Nullable Arrived firstFrom(int source) {
    for (Arrived bulletin : bulletins) {
      if (bulletin.source == source) {
        return bulletin;
      }
    }
    return null;
  }
}
