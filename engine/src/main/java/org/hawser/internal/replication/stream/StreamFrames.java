package org.hawser.internal.replication.stream;

import org.hawser.internal.transport.BulkTransfer;

/**
 * The frames of the stream layer.
 *
 * <pre>
 * kind        word 0         word 1     word 2          word 3       payload
 *
 * from a sender to the replicas that it feeds
 * MESSAGE     context        bytes      contents, tag   mark         first piece, or a ticket
 * PIECE       number         bytes      position                     a piece
 * WRITTEN     number                                                 I have written the rest
 *
 * from a sender that is exiting to every replica of the receiver
 * URGE        number                                                 pull that payload, unmatched
 *
 * from a receiver to its feeder
 * PULL        number         position   location                     send that payload from there
 * TAKEN       number                                                 I have read my part of it
 * RESUME      next number                                            you are my feeder now
 *
 * from a receiver to every replica of the sender
 * ACK         arrived        consumed   the last mark
 * OPEN        number                                                 the next ACK skips this payload
 * SETTLED     number                                                 that payload is here now
 *
 * to every replica of a {@linkplain Guests guest}
 * INTRODUCTION                                                       the address of my rank
 * GONE        replica                                                that twin of mine is dead
 *
 * between twins
 * DECISION    number         kind       subject         value        a piece of a result
 * HELD        held           replayed   vote                         to every senior
 * DIGEST      digest                                                 to every twin
 * REPLAYED    tail           arrived                                 of the journal, to seniors
 * </pre>
 *
 * Only messages are numbered, by their place in the stream, because only they follow program order
 * and so mean the same on every twin. A message's flags are the high byte of its kind.
 *
 * <p>In a job without replicas, a long payload goes by {@link BulkTransfer} if either buffer has a
 * location. If both have, each process copies half. Replicas never do that: one that has been given
 * up might still write.
 *
 * <p>Through a fabric, the receiver reads all of an {@link #EXPOSED} payload and says TAKEN, or
 * else says PULL. With replicas the sender answers TAKEN with WRITTEN, or with pieces if its
 * program may have changed the buffer meanwhile.
 */
final class StreamFrames {
  static final int MESSAGE = 1;
  static final int PIECE = 2;
  static final int PULL = 3;
  static final int RESUME = 4;
  static final int ACK = 5;
  static final int OPEN = 6;
  static final int SETTLED = 7;
  static final int URGE = 8;
  static final int WRITTEN = 9;
  static final int TAKEN = 10;
  static final int INTRODUCTION = 11;
  static final int GONE = 12;
  static final int DECISION = 13;
  static final int HELD = 14;
  static final int DIGEST = 15;
  static final int REPLAYED = 16;

  static final int KIND_MASK = 0xFF;

  /** The payload follows without a PULL. Twins may differ in this flag. */
  static final int PUSHED = 1 << 8;

  /** The send completes only once the message is matched. */
  static final int SYNCHRONOUS = 1 << 9;

  /** The payload is serialized objects, in whose length unchecked twins may differ. */
  static final int OBJECTS = 1 << 10;

  /** In place of a mark, the envelope has the location of the payload. */
  static final int LOCATED = 1 << 11;

  /** The sender is {@linkplain Peers#isMixed mixed}. */
  static final int MIXED = 1 << 12;

  /** The envelope's payload is a {@link org.hawser.internal.transport.RemoteReads.Ticket}. */
  static final int EXPOSED = 1 << 13;

  private StreamFrames() {}

  /** The contents are the number of objects, or the machine word of primitives. */
  static long label(int contents, int tag) {
    return (long) contents << 32 | Integer.toUnsignedLong(tag);
  }

  static int contentsOf(long label) {
    return (int) (label >>> 32);
  }

  static int tagOf(long label) {
    return (int) label;
  }
}
