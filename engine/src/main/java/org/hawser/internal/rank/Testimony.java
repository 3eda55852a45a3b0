package org.hawser.internal.rank;

import java.util.function.Consumer;
import org.hawser.internal.control.ControlMessage;
import org.hawser.internal.control.ControlMessage.Diverged;
import org.hawser.internal.control.ControlMessage.Exiting;
import org.hawser.internal.control.ControlMessage.Outlive;
import org.hawser.internal.control.ControlMessage.Position;
import org.hawser.internal.control.ControlMessage.Recall;
import org.hawser.internal.control.ControlMessage.Recalled;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.inspect.Complaint;
import org.hawser.internal.inspect.Recollection;
import org.hawser.internal.match.Services;
import org.hawser.internal.match.Witness;
import org.hawser.internal.stream.Alarm;
import org.hawser.internal.stream.Journal;

/** What a process tells its launcher, so that twins can be compared. It does no I/O itself. */
public final class Testimony implements Alarm {
  /** Keeps the calling thread until the job ends. */
  public interface Ending {
    JobFailure await();
  }

  private final Services engine;
  private final Witness witness;
  private final Consumer<ControlMessage> launcher;
  private final Ending ending;

  private Testimony(Services engine, Consumer<ControlMessage> launcher, Ending ending) {
    this.engine = engine;
    this.witness = engine.witness();
    this.launcher = launcher;
    this.ending = ending;
  }

  public static Testimony of(Services engine, Consumer<ControlMessage> launcher, Ending ending) {
    Testimony testimony = new Testimony(engine, launcher, ending);
    engine.witness().reportTo(testimony);
    return testimony;
  }

  /** From any thread. Returns whether the message was one of those that this answers. */
  public boolean onMessage(ControlMessage message) {
    if (message instanceof Recall question) {
      witness.halt();
      launcher.accept(
          new Recalled(witness.recall(question.first(), question.step(), Recollection.MAX_CALLS)));
    } else if (message instanceof Outlive twin) {
      witness.whenBeyond(twin.place(), this::tellPosition);
    } else {
      return false;
    }
    return true;
  }

  /** Two threads may call this, and the positions must arrive in order. */
  synchronized void tellPosition() {
    Journal journal = engine.journal();
    launcher.accept(new Position(witness.place(), journal != null && journal.isWaitingForTwin()));
  }

  /** A rank with twins exits without {@code Finalize}, and has handed over. */
  public void tellExit() {
    launcher.accept(
        new Exiting(witness.place(), engine.digest(), engine.isOutrun(), witness.lastCalls()));
  }

  @Override
  public JobFailure onDivergence(int rank, String what, long call) {
    Recollection latest = call == NO_CALL ? Recollection.NONE : witness.recall(call, 1, 1);
    launcher.accept(new Diverged(new Complaint(rank, what, latest)));
    return ending.await();
  }

  @Override
  public JobFailure onHalted() {
    return ending.await();
  }
}
