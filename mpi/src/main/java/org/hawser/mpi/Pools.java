package org.hawser.mpi;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.process.RankProcess;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** This rank's way through the program's pools, one after another. */
final class Pools {
  private static @Nullable Pools ofProcess;

  private final WorldState world;
  private final RankProcess process;
  private final PoolLine line;
  private final PoolWorker worker;

  /** In a job of one rank. */
  private final Executor ownWorker =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("pool-worker").daemon().factory());

  private int count;
  private boolean isInside;

  private Pools(Session session) {
    world = session.world();
    process = session.process();
    line = new PoolLine(world);
    worker = new PoolWorker(line);
  }

  static <X extends Exception> void run(RankPool.Body<X> body) throws X {
    boolean isWholeProgram = Presence.enter("RankPool.run", true);
    try {
      Pools pools = enter(isWholeProgram);
      try {
        pools.take(body, isWholeProgram);
      } finally {
        pools.leave(isWholeProgram);
      }
    } catch (MpiError e) {
      throw Exceptions.of("RankPool.run", e);
    } finally {
      Presence.leave();
    }
  }

  private static synchronized Pools enter(boolean isWholeProgram) {
    Pools pools = ofProcess == null ? new Pools(Session.current()) : ofProcess;
    ofProcess = pools;
    if (pools.isInside) {
      throw new IllegalStateException("RankPool.run: this rank is in a pool already");
    }
    pools.isInside = true;
    pools.count++;
    if (pools.survivesWorkers()) {
      pools.world.surviveRanks();
      pools.process.onPool(true, isWholeProgram);
    }
    return pools;
  }

  private void leave(boolean isWholeProgram) {
    synchronized (Pools.class) {
      isInside = false;
    }
    if (survivesWorkers()) {
      process.onPool(false, isWholeProgram);
    }
  }

  /** A job with checkpoints goes back to the last instead. */
  private boolean survivesWorkers() {
    return !world.engine().isResumable();
  }

  private <X extends Exception> void take(RankPool.Body<X> body, boolean isWholeProgram) throws X {
    int pool = count;
    if (world.engine().rank() != PoolLine.MASTER) {
      worker.serve(pool);
      return;
    }
    Dispatcher dispatcher =
        new Dispatcher(line, pool, rank -> isWholeProgram && process.restart(rank));
    dispatcher.start();
    if (world.engine().size() == 1) {
      ownWorker.execute(() -> worker.serve(pool));
    }
    RankPool executor = new RankPool(dispatcher);
    try {
      body.run(executor);
      dispatcher.awaitAll();
    } finally {
      var _ = executor.shutdownNow();
      dispatcher.stop();
    }
  }
}
