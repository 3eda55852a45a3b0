package org.hawser.internal.membership;

import static java.util.Objects.requireNonNullElse;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.ImageReport;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's half of one cut. Until the links are unplugged it can be called off, and any
 * departure does that. From then on only the next view ends it.
 *
 * <pre>
 * launcher   Halt          Drain             Unplug             Rejoin
 * process          Halted         Drained...         Unplugged          Rejoined
 * </pre>
 */
public final class CutRound {
  public enum Stage {
    HALTING,
    DRAINING,
    /** It waits for {@link #unplug}. */
    DRAINED,
    UNPLUGGING,
    /** It waits for {@link Coordinator#beginNextView}. */
    UNPLUGGED,
    CALLED_OFF
  }

  private final int number;
  private final BitSet members;
  private final Coordinator.Effects effects;
  private final BitSet awaited = new BitSet();
  private final Map<Integer, Long> balances = new HashMap<>();
  private final Map<Integer, ImageReport> images = new HashMap<>();
  private long balanceOfAll;
  private Stage stage = Stage.HALTING;

  CutRound(int number, BitSet members, BitSet originals, Coordinator.Effects effects) {
    this.number = number;
    this.members = members;
    this.effects = effects;
    awaited.or(originals);
    originals.stream().forEach(process -> effects.send(process, new ControlMessage.Halt(number)));
  }

  public Stage stage() {
    return stage;
  }

  /** The processes whose answer it waits for. */
  public BitSet awaited() {
    return (BitSet) awaited.clone();
  }

  /** Null unless that process was given an order, has answered, and lives. */
  public @Nullable ImageReport imageOf(int process) {
    return images.get(process);
  }

  /** Whether it is too late to call it off. */
  public boolean isPastReturn() {
    return stage == Stage.UNPLUGGING || stage == Stage.UNPLUGGED;
  }

  public void callOff() {
    assert !isPastReturn();
    if (stage != Stage.CALLED_OFF) {
      stage = Stage.CALLED_OFF;
      tellAll(new ControlMessage.GoOn());
    }
  }

  /** Only once it has drained. */
  public void unplug(Map<Integer, ImageOrder> orderByProcess) {
    assert stage == Stage.DRAINED;
    stage = Stage.UNPLUGGING;
    awaited.or(members);
    members.stream()
        .forEach(process ->
            effects.send(process, new ControlMessage.Unplug(orderByProcess.get(process))));
  }

  void onMessage(int process, ControlMessage message) {
    switch (message) {
      case ControlMessage.Halted(int cut) when cut == number && stage == Stage.HALTING -> {
        awaited.clear(process);
        if (awaited.isEmpty()) {
          stage = Stage.DRAINING;
          awaited.or(members);
          tellAll(new ControlMessage.Drain(number));
        }
      }
      case ControlMessage.Drained(int cut, long balance)
          when cut == number && stage == Stage.DRAINING -> {
        balanceOfAll += balance - requireNonNullElse(balances.put(process, balance), 0L);
        awaited.clear(process);
        stage = awaited.isEmpty() && balanceOfAll == 0 ? Stage.DRAINED : stage;
      }
      case ControlMessage.Leaving(int cut) when cut == number -> callOff();
      case ControlMessage.Unplugged answer when stage == Stage.UNPLUGGING -> {
        if (answer.image() != null) {
          images.put(process, answer.image());
        }
        stopAwaiting(process);
      }
      default -> {}
    }
  }

  void onLeft(int process) {
    members.clear(process);
    images.remove(process);
    if (isPastReturn()) {
      stopAwaiting(process);
    } else {
      callOff();
    }
  }

  private void stopAwaiting(int process) {
    awaited.clear(process);
    stage = awaited.isEmpty() ? Stage.UNPLUGGED : stage;
  }

  private void tellAll(ControlMessage message) {
    members.stream().forEach(process -> effects.send(process, message));
  }
}
