package org.hawser.internal.process;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.pmi.Exchange;
import org.hawser.internal.pmi.Pmi;
import org.hawser.internal.pmi.PmiOffer;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Finished;
import org.hawser.internal.wire.ControlMessage.Quiesce;
import org.hawser.internal.wire.ControlMessage.Quiet;
import org.hawser.internal.wire.ControlMessage.Release;
import org.jspecify.annotations.Nullable;

/**
 * An unreplicated rank that {@code srun}, or another MPI's launcher, started directly. Those
 * launchers hear only of aborts and fences, so the rank shows its own failure, and an exit without
 * {@code Finalize} is one.
 */
final class DirectProcess extends AbstractRankProcess {
  private static final long POLL_NANOS = 5_000_000;
  private static final int MOST_POLLS = 400;

  private final Pmi pmi;
  private final ProcessEngine parts;
  private final Lifecycle lifecycle;
  private final long jobSeed;

  /** Once it is connected the ranks end each other, and the launcher is not asked to. */
  private volatile @Nullable FailureRing ring;

  private volatile boolean isReleased;

  /** From then on this process's failure is its own. */
  private volatile boolean hasLeft;

  /** That of the first failure. */
  private volatile @Nullable Integer exitCode;

  private DirectProcess(Pmi pmi, boolean needsRing) {
    this.pmi = pmi;
    Exchange exchange = new Exchange(pmi);
    try (Rendezvous rendezvous = new Rendezvous(exchange, this)) {
      ProcessEngine.Plan plan = rendezvous.plan(needsRing);
      jobSeed = rendezvous.seed();
      parts = new ProcessEngine(plan, rendezvous, this);
      parts.start();
      FailureRing opened =
          needsRing ? new FailureRing(exchange, plan, parts.links().newListener()) : null;
      rendezvous.complete();
      if (opened != null) {
        opened.connect(this::onEndOf);
        ring = opened;
      }
    } catch (IOException e) {
      throw failTo("join the job", e);
    }
    lifecycle = new Lifecycle(parts.engine.control(), this::coordinate);
    watchForEnd(this::beforeExit);
    if (needsRing && ModuleLayer.boot().findModule("java.logging").isPresent()) {
      ExitWatch.install(this::onExit);
    }
  }

  /** Ends the process if it cannot join: a program that caught an error would run on alone. */
  static RankProcess join() {
    PmiOffer offer = new PmiOffer(System.getenv());
    try {
      return new DirectProcess(offer.connect(), offer.losesExitCodes());
    } catch (IOException e) {
      complain("cannot join the job: " + e.getMessage());
      Runtime.getRuntime().halt(1);
      throw new JobFailure(e.toString());
    }
  }

  @Override
  ProcessEngine parts() {
    return parts;
  }

  @Override
  public long jobSeed() {
    return jobSeed;
  }

  @Override
  public void finish() {
    lifecycle.finish();
    parts.close();
    try {
      if (isReleased) {
        leave();
      }
    } catch (IOException e) {
      throw failTo("leave the job", e);
    }
  }

  private void leave() throws IOException {
    pmi.leave();
    hasLeft = true;
  }

  /** Stands in for the launcher's half of {@code Finalize}: each step is a fence. */
  private void coordinate(ControlMessage message) {
    if (exitCode == null && (message instanceof Finished || message instanceof Quiet)) {
      // On a thread of its own, since the caller serves other ranks meanwhile.
      startDaemon("hawser-fence", () -> fence(message instanceof Quiet));
    }
  }

  private void fence(boolean isLast) {
    try {
      FailureRing connected = ring;
      if (isLast && connected != null) {
        connected.stopWatching();
      }
      pmi.fence();
      isReleased = isLast;
      lifecycle.onMessage(isLast ? new Release() : new Quiesce());
    } catch (IOException e) {
      throw failTo("finalize", e);
    }
  }

  private JobFailure failTo(String verb, IOException cause) {
    return fail("rank " + pmi.rank() + " cannot " + verb + ": " + cause.getMessage());
  }

  @Override
  int reportAbort(int code, String reason) {
    return endJob(code, reason);
  }

  @Override
  int reportCrash(String stackTrace) {
    return endJob(super.reportCrash(stackTrace), null);
  }

  /** Ends the other ranks, and returns, so that the program's shutdown hooks can run. */
  private void onExit(int code) {
    if (code != 0 && !hasLeft) {
      lifecycle.abandon();
      endJob(code, "rank " + pmi.rank() + " exited with code " + code + " before Finalize");
    }
  }

  /**
   * A {@code Finalize} in the program's own hook may wait, but not for ever: this may be a failure.
   */
  private void beforeExit() {
    startDaemon(
        "hawser-exit-timer",
        () -> {
          LockSupport.parkNanos(parts.patienceNanos());
          lifecycle.abandon();
        });
  }

  private synchronized void onEndOf(int rank, int code) {
    if (exitCode == null) {
      halt(
          code == FailureRing.NO_CODE
              ? endJob(1, "rank " + rank + " has ended without calling Finalize")
              : endJob(code, null));
    }
  }

  private synchronized int endJob(int code, @Nullable String reason) {
    Integer earlier = exitCode;
    if (earlier != null) {
      return earlier;
    }
    exitCode = code;
    if (reason != null) {
      complain(reason);
    }
    flushOutput();
    if (!hasLeft) {
      // With a deadline, since the answer may never come while another thread is in a fence.
      Thread teller = startDaemon("hawser-end", () -> tell(code));
      for (int poll = 0; poll < 2 * MOST_POLLS && teller.isAlive(); poll++) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
    return code;
  }

  private void tell(int code) {
    try {
      FailureRing connected = ring;
      if (connected == null) {
        awaitReaderOfErrors();
        pmi.abort(code);
      } else {
        connected.passOn(code);
        leave();
      }
    } catch (IOException e) {
      // The launcher has gone, or is ending the job already.
    }
  }

  /** On an abort, Hydra drops what is still in the pipe. */
  private static void awaitReaderOfErrors() {
    try {
      FileInputStream pipe = new FileInputStream(FileDescriptor.err);
      for (int poll = 0; poll < MOST_POLLS && pipe.available() > 0; poll++) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    } catch (IOException e) {
      // It is no pipe.
    }
  }
}
