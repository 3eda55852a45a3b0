package org.hawser.internal.replication.stream;

import org.hawser.internal.datatype.Memory;
import org.hawser.internal.transport.Frame;

/** Something that depended on timing, as the leader saw it. Its twins follow. */
public final class Decision {
  /** A wildcard receive, named by its call, matched the source in {@link #value}. */
  public static final int WILDCARD = 1;

  /** {@link #value} questions in a row were answered with no. */
  public static final int FAILED_POLLS = 2;

  /** The task whose index is {@link #value} took a step. */
  public static final int STEP = 3;

  public static final int ANY_COMPLETE = 4;
  public static final int ALL_COMPLETE = 5;
  public static final int PROBE = 6;
  public static final int CANCEL = 7;

  /** A reading of the clock, say. */
  public static final int VALUE = 8;

  /** A piece of an action's result: its position in the high half of the value, the total low. */
  public static final int RESULT = 9;

  /**
   * Records of the {@link EngineJournalCarrier}, at the offset in the value. With none, the last
   * has come.
   */
  static final int JOURNAL = 10;

  /** A rank's failure or a bulletin took effect. The value says which. */
  public static final int INCIDENT = 11;

  /** The thread that the value names began a call. */
  public static final int ENTRY = 12;

  /** It went on within a call, after another had had a turn. */
  public static final int RETURN = 13;

  /** The rank of another job whose address is in the data got the next number. */
  static final int GUEST = 14;

  static final byte[] NO_DATA = {};

  public final int kind;

  /** The {@linkplain CallTrace#count call} that this belongs to or follows. */
  public final long call;

  public final long value;
  public final byte[] data;

  final long number;

  Decision(long number, int kind, long call, long value, byte[] data) {
    this.number = number;
    this.kind = kind;
    this.call = call;
    this.value = value;
    this.data = data;
  }

  public boolean isTurn() {
    return kind == ENTRY || kind == RETURN;
  }

  static Decision read(Frame frame) {
    byte[] data = frame.payloadBytes() == 0 ? NO_DATA : new byte[frame.payloadBytes()];
    Memory.copy(frame.memory(), frame.payloadAt(), data, 0, data.length);
    return new Decision(frame.word(0), (int) frame.word(1), frame.word(2), frame.word(3), data);
  }

  void write(Frame frame) {
    Memory.copy(data, 0, frame.memory(), frame.payloadAt(), data.length);
    frame.setWord(0, number);
    frame.setWord(1, kind);
    frame.setWord(2, call);
    frame.setWord(3, value);
  }
}
