package org.hawser.internal.process;

import java.util.function.Consumer;
import org.hawser.internal.core.match.Cut;
import org.hawser.internal.core.match.EngineControl;
import org.hawser.internal.replication.stream.FrameCounts;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Applied;
import org.hawser.internal.wire.ControlMessage.Finished;
import org.hawser.internal.wire.ControlMessage.Quiesce;
import org.hawser.internal.wire.ControlMessage.Quiet;
import org.hawser.internal.wire.ControlMessage.Release;
import org.hawser.internal.wire.ControlMessage.Report;
import org.hawser.internal.wire.ControlMessage.Retire;
import org.hawser.internal.wire.ControlMessage.Serve;
import org.hawser.internal.wire.ControlMessage.Verdict;

/** A process's half of the {@linkplain ControlMessage control protocol}. It does no I/O itself. */
public final class Lifecycle {
  private final EngineControl engine;
  private final Consumer<ControlMessage> launcher;

  private volatile boolean mustQuiesce;
  private volatile boolean isReleased;

  public Lifecycle(EngineControl engine, Consumer<ControlMessage> launcher) {
    this.engine = engine;
    this.launcher = launcher;
  }

  /** Takes the launcher's messages, in order, from any one thread. */
  public void onMessage(ControlMessage message) {
    switch (message) {
      case Verdict(int number, int process, boolean isRetiring) ->
          engine.submitVerdict(process, isRetiring, () -> launcher.accept(new Applied(number)));
      case ControlMessage.Halt(int cut) -> engine.cut().halt(new CutReporter(cut));
      case ControlMessage.Drain(int cut) -> engine.cut().drain(new CutReporter(cut));
      case ControlMessage.GoOn _ -> engine.cut().goOn();
      case Quiesce _ -> mustQuiesce = true;
      case Release _ -> isReleased = true;
      default -> {}
    }
  }

  /** Finalizes. It serves until every live process has: a twin's receiver may yet need the log. */
  public void finish() {
    long digest = engine.endProgram();
    engine.handOverToGuests();
    launcher.accept(new Finished(digest));
    engine.serveTasksUntil(() -> mustQuiesce);
    leave(new Quiet());
  }

  /** The JVM is exiting, so a {@code Finalize} in the program's own hook must not wait. */
  public void abandon() {
    mustQuiesce = true;
    isReleased = true;
  }

  /**
   * The program exits without {@code Finalize}. It may have failed, so this cannot finalize: that
   * would wait for ranks that wait for this one.
   */
  public void exit(long patienceNanos) {
    engine.handOverAtExit(patienceNanos, () -> launcher.accept(new Serve()));
  }

  /** Leaves the job in good order, while the rank's other replicas go on. */
  void retire() {
    engine.handOver();
    leave(new Retire());
  }

  void awaitVerdictOn(int process) {
    engine.serveUntil(() -> !engine.isLive(process));
  }

  private void leave(ControlMessage farewell) {
    engine.acknowledgeAll(() -> isReleased);
    engine.silence();
    launcher.accept(farewell);
    engine.serveUntil(() -> isReleased);
    FrameCounts frames = engine.drain();
    launcher.accept(new Report(frames.sent(), frames.received()));
  }

  private final class CutReporter implements Cut.Listener {
    private final int cut;

    CutReporter(int cut) {
      this.cut = cut;
    }

    @Override
    public void onHalted() {
      launcher.accept(new ControlMessage.Halted(cut));
    }

    @Override
    public void onDrained(long frameBalance) {
      launcher.accept(new ControlMessage.Drained(cut, frameBalance));
    }

    @Override
    public void onLeaving() {
      launcher.accept(new ControlMessage.Leaving(cut));
    }
  }
}
