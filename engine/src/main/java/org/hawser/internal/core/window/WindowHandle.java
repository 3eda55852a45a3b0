package org.hawser.internal.core.window;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.hawser.internal.core.comm.CallBuffer;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.core.comm.Operator;
import org.hawser.internal.core.comm.RankGroup;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.comm.SpecialRanks;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Window} with MPI's rules for the arguments of its calls. A call whose target is {@code
 * PROC_NULL} does nothing, and its buffers are ignored. Assertions and lock types are numbered as
 * in MPICH's binary interface; a binding with other numbers translates.
 */
public final class WindowHandle {
  public static final int NO_CHECK = 1024;
  public static final int NO_STORE = 2048;
  public static final int NO_PUT = 4096;
  public static final int NO_PRECEDE = 8192;
  public static final int NO_SUCCEED = 16384;

  public static final int LOCK_EXCLUSIVE = 234;
  public static final int LOCK_SHARED = 235;

  private static final TypedItems NO_OPERAND = new TypedItems(new byte[0], 0, 0, Types.BYTE);

  private final Window window;
  private final RankGroup group;
  private final Hints hints;
  private volatile String name = "";

  /** Collective: see {@link Window#Window}. */
  public WindowHandle(
      SharingGroup members,
      Flavor flavor,
      Object memory,
      long bytes,
      long unit,
      Hints hints,
      MemorySegment @Nullable [] parts) {
    // A rank alone shares with nobody, so it may do so with replicas too.
    Flavor actual = flavor == Flavor.SHARED && members.size() == 1 ? Flavor.ALLOCATED : flavor;
    boolean noLocks = "true".equals(hints.get("no_locks"));
    this.window = new Window(members, actual, memory, bytes, unit, noLocks, parts);
    this.group = members.group();
    this.hints = hints.copy();
  }

  /** For the calls that have no argument to check. */
  public Window window() {
    return window;
  }

  public RankGroup group() {
    return group;
  }

  public Hints hints() {
    return hints;
  }

  public String name() {
    return name;
  }

  public void setName(String name) {
    this.name = name;
  }

  public void fence(int assertions) {
    check(assertions, NO_STORE | NO_PUT | NO_PRECEDE | NO_SUCCEED);
    window.fence((assertions & NO_SUCCEED) != 0);
  }

  public void post(RankGroup origins, int assertions) {
    check(assertions, NO_CHECK | NO_STORE | NO_PUT);
    window.post(ranksOf(origins));
  }

  public void start(RankGroup targets, int assertions) {
    check(assertions, NO_CHECK);
    window.start(ranksOf(targets));
  }

  public void lock(int type, int rank, int assertions) {
    check(assertions, NO_CHECK);
    if (type != LOCK_SHARED && type != LOCK_EXCLUSIVE) {
      throw new MpiError(
          ErrorClass.LOCKTYPE, "the lock type is " + type + ", not LOCK_SHARED or LOCK_EXCLUSIVE");
    } else if (rank != SpecialRanks.PROC_NULL) {
      window.lock(rank, type == LOCK_EXCLUSIVE, assertions == NO_CHECK);
    }
  }

  public void lockAll(int assertions) {
    check(assertions, NO_CHECK);
    window.lockAll(assertions == NO_CHECK);
  }

  public void unlock(int rank) {
    if (rank != SpecialRanks.PROC_NULL) {
      window.unlock(rank);
    }
  }

  public void flush(int rank, boolean atTarget) {
    if (rank != SpecialRanks.PROC_NULL) {
      window.flush(rank, atTarget);
    }
  }

  /** Also orders this rank's loads and stores, for memory that it shares. */
  public void sync() {
    VarHandle.fullFence();
    window.sync();
  }

  /** Here and below, see {@link Accessor} for {@code asRequest} and the result. */
  public Operation put(CallBuffer origin, Target target, boolean asRequest) {
    return isNobody(target)
        ? Operation.COMPLETE
        : window.accessor().put(origin.typed(false), target, asRequest);
  }

  public Operation get(CallBuffer origin, Target target, boolean asRequest) {
    return isNobody(target)
        ? Operation.COMPLETE
        : window.accessor().get(origin.typed(true), target, asRequest);
  }

  public <B extends CallBuffer> Operation accumulate(
      B origin, Target target, Operator<B> op, boolean asRequest) {
    return isNobody(target)
        ? Operation.COMPLETE
        : window.accessor().accumulate(origin.typed(false), target, op.on(origin), asRequest);
  }

  public <B extends CallBuffer> Operation getAccumulate(
      B origin, B result, Target target, Operator<B> op, boolean asRequest) {
    if (isNobody(target)) {
      return Operation.COMPLETE;
    }
    ReductionOp reduction = op.on(result);
    TypedItems data = operand(origin, reduction);
    return window.accessor().getAccumulate(data, result.typed(true), target, reduction, asRequest);
  }

  public <B extends CallBuffer> void fetchAndOp(B origin, B result, Target target, Operator<B> op) {
    if (!isNobody(target)) {
      ReductionOp reduction = op.on(result);
      TypedItems data = operand(origin, reduction);
      window.accessor().fetchAndOp(data, result.typed(true), target, reduction);
    }
  }

  public void compareAndSwap(
      CallBuffer origin, CallBuffer expected, CallBuffer result, Target target) {
    if (!isNobody(target)) {
      window
          .accessor()
          .compareAndSwap(origin.typed(false), expected.typed(false), result.typed(true), target);
    }
  }

  private static TypedItems operand(CallBuffer origin, ReductionOp reduction) {
    return reduction == PredefinedOp.NO_OP ? NO_OPERAND : origin.typed(false);
  }

  private static boolean isNobody(Target target) {
    return target.rank() == SpecialRanks.PROC_NULL;
  }

  private static void check(int assertions, int allowed) {
    if ((assertions & ~allowed) != 0) {
      throw new MpiError(
          ErrorClass.ASSERT, "the assertion " + assertions + " is not one that this call takes");
    }
  }

  private int[] ranksOf(RankGroup part) {
    if (!group.contains(part)) {
      throw new MpiError(ErrorClass.GROUP, "the group has a process that is not in the window");
    }
    int[] ranks = part.engineRanks();
    for (int i = 0; i < ranks.length; i++) {
      ranks[i] = group.rankOf(ranks[i]);
    }
    return ranks;
  }
}
