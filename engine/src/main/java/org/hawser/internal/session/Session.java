package org.hawser.internal.session;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.job.SpawnedProgram;
import org.hawser.internal.process.RankProcess;
import org.hawser.internal.process.TwinThreads;
import org.jspecify.annotations.Nullable;

/**
 * The state of MPI in this process. It is new until {@code Init}, and then running until {@code
 * Finalize}, which ends it or, for a program that may initialize again, suspends it.
 */
public final class Session {
  public static final int THREAD_SINGLE = 0;
  public static final int THREAD_FUNNELED = 1;
  public static final int THREAD_SERIALIZED = 2;
  public static final int THREAD_MULTIPLE = 3;

  /** Hydra's name. */
  private static final String UNIVERSE_VARIABLE = "MPIEXEC_UNIVERSE_SIZE";

  /** MPI's calls name no session, so the bindings find this one. */
  private static final Session OF_THIS_PROCESS = new Session();

  private final ErrorScope worldErrors = ErrorScope.fatal();
  private final ErrorScope fileErrors = ErrorScope.returning();

  /** Null unless it is running. */
  private volatile @Nullable WorldState running;

  private @Nullable WorldState suspended;
  private volatile @Nullable RankProcess process;
  private volatile @Nullable Thread mainThread;
  private volatile int threadLevel;
  private boolean leavesWithMainThread;
  private volatile Runnable beforeEnd = () -> {};

  /** The typed API has begun the session, and the program's own {@code Init} may still follow. */
  private boolean awaitsInit;

  /** While the typed API uses a session that it has begun, {@code Finalize} leaves that running. */
  private boolean isEndDeferred;

  private @Nullable CommState parent;
  private @Nullable OtherJobs otherJobs;

  private Session() {}

  public static Session current() {
    return OF_THIS_PROCESS;
  }

  /** {@code Init}. Returns the thread level that is granted. */
  public synchronized int begin(int required) {
    checkThreadLevel(required);
    if (awaitsInit) {
      awaitsInit = false;
      return threadLevel;
    } else if (running != null) {
      throw new MpiError(ErrorClass.OTHER, "MPI is initialized already");
    } else if (hasBegun() && suspended == null) {
      throw new MpiError(ErrorClass.OTHER, "MPI cannot be initialized again after Finalize");
    }
    WorldState world = suspended == null ? join() : suspended;
    suspended = null;
    running = world;
    threadLevel = grant(required);
    return threadLevel;
  }

  /** {@code Init}, in a process whose sessions have joined the job already. */
  public synchronized int beginAfterSessions(int required) {
    threadLevel = grant(required);
    mainThread = Thread.currentThread();
    return threadLevel;
  }

  /** Twins can agree on the order of calls only if they can name their threads. */
  public int grant(int required) {
    if (required == THREAD_MULTIPLE && engine().hasTwins()) {
      TwinThreads threads = TwinThreads.find();
      if (threads == null) {
        return THREAD_SERIALIZED;
      }
      engine().allowThreads(threads);
    }
    return required;
  }

  /** For a program that has asked for no level. Only twins pay for the highest. */
  public void allowThreadsIfFree() {
    threadLevel = engine().hasTwins() ? threadLevel : THREAD_MULTIPLE;
  }

  private static void checkThreadLevel(int level) {
    if (level < THREAD_SINGLE || level > THREAD_MULTIPLE) {
      throw new MpiError(ErrorClass.ARG, level + " is not a thread level");
    }
  }

  private WorldState join() {
    RankProcess joined = RankProcess.start();
    WorldState world = new WorldState(joined.engine(), joined.jobSeed(), joined.gateway());
    String parentPort = System.getenv(SpawnedProgram.PARENT_VARIABLE);
    if (parentPort != null) {
      otherJobs = OtherJobs.of(world, joined);
      parent = otherJobs.ports().connect(world.everyone(), 0, parentPort);
      parent.setName("MPI_COMM_PARENT");
    }
    mainThread = Thread.currentThread();
    process = joined;
    return world;
  }

  /** After an {@code Init} that was made on the program's behalf. */
  public synchronized void awaitInit() {
    awaitsInit = true;
  }

  public synchronized boolean awaitsInit() {
    return awaitsInit;
  }

  public synchronized void deferEnd(boolean defers) {
    isEndDeferred = defers;
  }

  /** {@code action} completes what the program has started and cannot be asked to wait for. */
  public void beforeEnd(Runnable action) {
    beforeEnd = action;
  }

  /** {@code Finalize}: leaves the job for good. */
  public void end() {
    if (!prepareEnd()) {
      return;
    }
    world().flush();
    running = null;
    leave();
  }

  /** {@code Finalize}, but the rank stays in the job until the main thread ends. */
  public void suspend() {
    WorldState world = world();
    if (!prepareEnd()) {
      return;
    }
    world.flush();
    world.detachedSends().ofProcess().detach();
    world.everyone().blocking().barrier(); // There this rank serves whoever still needs it.
    synchronized (this) {
      running = null;
      suspended = world;
    }
    if (!leavesWithMainThread) {
      leavesWithMainThread = true;
      Thread leaver = new Thread(this::leaveAfterMainThread, "hawser-finalize");
      leaver.setDaemon(requireNonNull(mainThread).isDaemon());
      leaver.start();
    }
  }

  private boolean prepareEnd() {
    synchronized (this) {
      if (isEndDeferred) {
        return false;
      }
      awaitsInit = false;
    }
    beforeEnd.run();
    return true;
  }

  public boolean hasBegun() {
    return process != null;
  }

  public boolean isRunning() {
    return running != null;
  }

  public boolean isFinalized() {
    return hasBegun() && !isRunning();
  }

  /**
   * It is an error to ask before {@code Init} or after {@code Finalize}, as for all that follow.
   */
  public WorldState world() {
    WorldState world = running;
    if (world == null) {
      throw notRunning();
    }
    return world;
  }

  public void requireRunning() {
    WorldState _ = world();
  }

  public Engine engine() {
    return world().engine();
  }

  public RankProcess process() {
    requireRunning();
    return requireNonNull(process);
  }

  public int threadLevel() {
    requireRunning();
    return threadLevel;
  }

  /**
   * How many processes the user expects, spawned ones included. A job with checkpoints has none.
   */
  public int universeSize() {
    String wish = System.getenv().getOrDefault(UNIVERSE_VARIABLE, "0").strip();
    if (!wish.matches("[0-9]{1,9}")) {
      throw engine().endJob(UNIVERSE_VARIABLE + " is \"" + wish + "\", not a number of processes");
    }
    return Math.max(engine().size(), engine().isResumable() ? 0 : Integer.parseInt(wish));
  }

  public boolean isMainThread() {
    requireRunning();
    return Thread.currentThread().equals(mainThread);
  }

  /** The intercommunicator to the group that spawned this job, if one did. */
  public @Nullable CommState parent() {
    requireRunning();
    return parent;
  }

  public synchronized OtherJobs otherJobs() {
    WorldState world = world();
    if (otherJobs == null) {
      otherJobs = OtherJobs.of(world, process());
    }
    return otherJobs;
  }

  /** The program's blocking barrier. */
  public void barrier(CommState comm) {
    comm.blocking().barrier();
    if (comm.equals(world().everyone())) {
      process().afterWorldBarrier();
    }
  }

  /** That of {@code COMM_WORLD}, which also takes the errors that belong to no object. */
  public ErrorScope worldErrors() {
    return worldErrors;
  }

  /** That of the null file, which new files inherit. */
  public ErrorScope fileErrors() {
    return fileErrors;
  }

  /** A job that survives ranks loses only the members of {@code comm}. It never returns. */
  public RuntimeException abort(CommState comm, int exitCode, String reason) {
    int ranks = engine().size();
    int[] members =
        Arrays.stream(comm.group().union(comm.peers()).engineRanks())
            .filter(rank -> rank < ranks)
            .toArray();
    return engine().incidents().survivesRanks() && members.length < ranks
        ? process().abortRanks(members, exitCode, reason)
        : process().abort(exitCode, reason);
  }

  /** Ends the job, or only this process if it is in none. It never returns. */
  public RuntimeException abort(int exitCode, String reason) {
    WorldState world = running;
    if (world != null) {
      return process().abort(exitCode, "rank " + world.engine().rank() + ": " + reason);
    }
    System.err.print("hawser: " + reason + "\n");
    Runtime.getRuntime().halt(exitCode);
    return new JobFailure(reason);
  }

  private void leaveAfterMainThread() {
    try {
      requireNonNull(mainThread).join();
    } catch (InterruptedException _) {
      return; // The job then sees an exit without Finalize, which is allowed.
    }
    synchronized (this) {
      if (suspended == null) {
        return;
      }
      suspended = null;
    }
    leave();
  }

  private void leave() {
    requireNonNull(process).finish();
    OtherJobs others;
    synchronized (this) {
      others = otherJobs;
    }
    if (others != null) {
      others.spawner().awaitAll();
    }
  }

  private MpiError notRunning() {
    return new MpiError(
        ErrorClass.OTHER,
        hasBegun() ? "MPI is finalized already" : "MPI is not initialized: call Init first");
  }
}
