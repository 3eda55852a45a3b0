package org.hawser.internal.core.window;

import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * One rank's handle of a window: its life and its synchronization. Ranks are those of its group.
 */
public final class Window {
  private final SharingGroup members;
  private final Engine engine;
  private final WindowMessages port;
  private final WindowDirectory directory;
  private final LateFault fault;
  private final Regions regions = new Regions();
  private final Exposure targetSide;
  private final @Nullable MappedWindow mapped;
  private final Origin origin;
  private final Accessor accessor;

  /** Completes when the exposure epoch that {@link #post} began is over. */
  private volatile @Nullable Operation exposure;

  /**
   * Collective: exposes the first {@code bytes} of {@code memory}, in which a displacement counts
   * {@code unit} bytes. The window needs the group's context for itself.
   */
  public Window(
      SharingGroup members, Flavor flavor, Object memory, long bytes, long unit, boolean noLocks) {
    this(members, flavor, memory, bytes, unit, noLocks, null);
  }

  /** {@code parts} is each rank's memory, if the caller has mapped that. */
  public Window(
      SharingGroup members,
      Flavor flavor,
      Object memory,
      long bytes,
      long unit,
      boolean noLocks,
      MemorySegment @Nullable [] parts) {
    this.members = members;
    this.engine = members.engine();
    this.fault = new LateFault(members);
    this.port = new WindowMessages(members);
    this.directory = new WindowDirectory(members, flavor, memory, bytes, unit, noLocks);
    this.mapped = MappedWindow.of(port, directory, memory, parts);
    this.targetSide = mapped != null ? mapped : startServer(memory, bytes);
    this.origin = new Origin(port, this::wayTo);
    this.accessor = new Accessor(members, origin, directory, fault);
  }

  private WindowServer startServer(Object memory, long bytes) {
    if (!directory.isDynamic()) {
      regions.attach(0, memory, 0, bytes);
    }
    WindowServer server = new WindowServer(port, regions, fault);
    engine.start(server);
    return server;
  }

  private TargetWay wayTo(int rank) {
    return mapped != null
        ? mapped.target(rank)
        : new TargetChannel(port, rank, directory.isDynamic());
  }

  /** Whether accesses go straight to their targets' memory, without the targets' help. */
  public boolean isMapped() {
    return mapped != null;
  }

  /**
   * A rank's memory that may be copied to and from as it is, until the next call that opens or
   * closes an epoch.
   *
   * @param isPassive whether it may be flushed, which takes only a fence
   */
  public record OpenTarget(MemorySegment memory, long unit, boolean isPassive) {}

  /** Null unless it is mapped, and this rank's epoch on it is under way. */
  public @Nullable OpenTarget openTarget(int rank) {
    if (mapped == null || rank < 0 || rank >= members.size()) {
      return null;
    }
    @Nullable OpenTarget[] found = new OpenTarget[1];
    MemorySegment memory = mapped.target(rank).memory;
    engine.exclusively(() -> {
      if (origin.isOpenTo(rank)) {
        found[0] = new OpenTarget(memory, directory.unitOf(rank), origin.epochs.isPassive());
      }
    });
    return found[0];
  }

  public Accessor accessor() {
    return accessor;
  }

  /**
   * Adds {@code bytes} of {@code memory}, from {@code origin} on, to a dynamic window at the
   * displacement {@code address}.
   */
  public void attach(long address, Object memory, long origin, long bytes) {
    checkDynamic();
    if (bytes < 0) {
      throw new MpiError(ErrorClass.SIZE, "the size to attach is negative");
    }
    engine.exclusively(() -> regions.attach(address, memory, origin, bytes));
  }

  public void detach(long address) {
    checkDynamic();
    engine.exclusively(() -> regions.detach(address));
  }

  /**
   * Collective. No rank leaves before all have entered with their accesses applied, so the next
   * epoch's accesses cannot come too early.
   */
  public void fence(boolean isLast) {
    checkNotExposed("fence");
    engine.exclusively(() -> {
      origin.epochs.fence(isLast);
      origin.flushAll(true);
    });
    members.barrier();
    engine.exclusively(fault::report);
  }

  public void post(int[] origins) {
    checkNotExposed("post");
    members.checkWhole();
    engine.exclusively(() -> {
      exposure = targetSide.expectCompletions(origins);
      for (int rank : origins) {
        origin.hasPostedToSelf |= rank == members.rank();
        port.signal(rank, WindowProtocol.POST_TAG);
      }
    });
  }

  /** Does not wait. Accesses to a target leave only after its post. */
  public void start(int[] targets) {
    engine.exclusively(() -> origin.start(targets));
  }

  public void complete() {
    engine.exclusively(() -> {
      origin.complete();
      fault.report();
    });
  }

  /** Waits for the end of the exposure epoch. */
  public void awaitExposure() {
    engine.await(exposure("wait"));
    endExposure();
  }

  public boolean testExposure() {
    boolean isOver = engine.test(exposure("test"));
    if (isOver) {
      endExposure();
    }
    return isOver;
  }

  /** Waits for the lock, unless the caller asserts that it {@code isUncontended}. */
  public void lock(int target, boolean exclusive, boolean isUncontended) {
    origin.checkRank(target);
    directory.checkLockable(target);
    engine.exclusively(() -> origin.lock(target, exclusive, isUncontended));
  }

  public void unlock(int target) {
    synchronize(() -> origin.unlock(target));
  }

  public void lockAll(boolean isUncontended) {
    for (int rank = 0; rank < members.size(); rank++) {
      directory.checkLockable(rank);
    }
    engine.exclusively(() -> origin.lockAll(isUncontended));
  }

  public void unlockAll() {
    synchronize(origin::unlockAll);
  }

  /** Completes the accesses to one rank: here, and {@code atTarget} there too. */
  public void flush(int target, boolean atTarget) {
    synchronize(() -> origin.flush(target, atTarget));
  }

  public void flushAll(boolean atTargets) {
    synchronize(() -> {
      origin.epochs.checkFlushAll();
      return origin.flushAll(atTargets);
    });
  }

  /** Applies the accesses that have arrived, and lets this rank's own leave. */
  public void sync() {
    synchronize(() -> {
      origin.sendAdmitted();
      return false;
    });
  }

  /** Collective. Afterwards the engine no longer refers to the window's memory. */
  public void free() {
    checkNotExposed("free the window");
    engine.exclusively(() -> {
      origin.epochs.checkFree();
      origin.flushAll(true);
    });
    members.barrier();
    Operation[] end = new Operation[1];
    engine.exclusively(() -> end[0] = targetSide.close());
    engine.await(end[0]);
  }

  /** A program may spin on its own memory through these calls, so each must serve the others. */
  private void synchronize(BooleanSupplier hasWaited) {
    boolean[] hasServed = {false};
    engine.exclusively(() -> {
      hasServed[0] = hasWaited.getAsBoolean();
      fault.report();
    });
    if (!hasServed[0]) {
      engine.yieldToTasks();
    }
  }

  private Operation exposure(String action) {
    Operation end = exposure;
    if (end == null) {
      throw Epochs.refusal(action, "post has not been called");
    }
    return end;
  }

  private void endExposure() {
    exposure = null;
    engine.exclusively(fault::report);
  }

  private void checkNotExposed(String action) {
    if (exposure != null) {
      throw Epochs.refusal(action, "the epoch that post began has not been waited for");
    }
  }

  public void checkDynamic() {
    if (!directory.isDynamic()) {
      throw new MpiError(
          ErrorClass.RMA_FLAVOR, "only a dynamic window attaches and detaches memory");
    }
  }
}
