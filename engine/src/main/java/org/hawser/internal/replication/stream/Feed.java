package org.hawser.internal.replication.stream;

import static java.util.Objects.requireNonNull;

import org.hawser.internal.collection.LongMap;
import org.hawser.internal.collection.LongQueue;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.RemoteReads.Exposure;
import org.hawser.internal.transport.RemoteReads.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * What one replica of a destination has of a stream, and the writing of the rest when this process
 * is its feeder. The replica may be ahead of this process, having been fed by a twin.
 */
final class Feed extends BlockedWriters.Writer {
  final Peer peer;

  /** The weight of the messages that the replica has matched. */
  long weightConsumed;

  private final Outbox outbox;
  private final Decisions decisions;
  private boolean isFeeding;

  /** The replica has every envelope below this, and the payloads of all but the open ones. */
  private long arrived;

  /** The mark of the last of those, as the twin that fed it gave it. */
  private long lastMark;

  private final LongMap<Boolean> open = new LongMap<>();

  /** The next envelope to write. */
  private long cursor;

  /** A request for a message from this number on waits until the program has sent it. */
  private long offered;

  /** Payloads that were asked for or pushed after their envelope. Each is sent once. */
  private final LongMap<Boolean> requested = new LongMap<>();

  /** Payloads to write, the first of them from {@link #transferPosition}. */
  private final LongQueue transfers = new LongQueue();

  private long transferPosition;
  private boolean isTransferInPlace;

  /** Payloads that are written but still the link's: each is a link's mark and then a number. */
  private final LongQueue heldByLink = new LongQueue();

  /** The payloads that the replica may be reading. */
  private final LongMap<Exposure> exposed = new LongMap<>();

  Feed(Outbox outbox, Peer peer, Decisions decisions, boolean isFeeding) {
    this.outbox = outbox;
    this.peer = peer;
    this.decisions = decisions;
    this.isFeeding = isFeeding;
  }

  boolean has(long number) {
    return number < arrived && !open.containsKey(number);
  }

  /** Whether the replica has had a message from a twin that this process has yet to send. */
  boolean isAhead() {
    return arrived > outbox.nextNumber();
  }

  /** Call for each new message, in case the replica has had it from a twin already. */
  void compare(Outgoing message, CallTrace trace) {
    if (message.number == arrived - 1) {
      trace.compare(message, lastMark);
    }
  }

  boolean isCaughtUp() {
    return cursor == outbox.nextNumber();
  }

  /** The messages below {@code number} were written whole, past the log. */
  void skipTo(long number) {
    cursor = number;
    arrived = number;
  }

  /** A message is new in the log, or is newly pushed. */
  void offer(long number, boolean pushed) {
    if (!isFeeding) {
      return;
    }
    boolean isNew = number >= offered;
    offered = Math.max(offered, number + 1);
    if (isNew && requested.containsKey(number)) {
      transfers.add(number);
    } else if (pushed && number < cursor) {
      request(number);
    }
    outbox.wake(this);
  }

  /** The receiver reads what lies before {@code position} by itself. */
  void onPull(long number, long position, long location) {
    if (number < 0 || number >= cursor) {
      throw outbox.garbage(peer, "a request for message " + number + ", which it cannot have seen");
    } else if (position != 0 || location != BulkTransfer.NOWHERE) {
      Outgoing message = inBulk(number);
      if (position < 0 || position >= message.bytes) {
        throw outbox.garbage(peer, "a request for byte " + position + " of message " + number);
      }
      message.pulledFrom = position;
      message.pulledInto = location;
      message.isInTwoParts = position > 0;
    }
    boolean _ = closeExposure(number, false);
    request(number);
    outbox.wake(this);
  }

  void onTaken(long number) {
    if (closeExposure(number, true)) {
      if (outbox.confirmsReads()) {
        peer.tell(StreamFrames.WRITTEN, number);
      }
      if (!outbox.isAcknowledged) {
        onSettled(number);
      }
    } else if (outbox.confirmsReads()) {
      onPull(number, 0, BulkTransfer.NOWHERE);
    } else if (!peer.isMuted() || peer.bulk != null) {
      onPartDone(inBulk(number));
    }
  }

  /** Returns whether the replica could read that payload until now. */
  boolean revoke(long number) {
    Exposure exposure = exposed.isEmpty() ? null : exposed.remove(number);
    if (exposure != null) {
      exposure.revoke();
    }
    return exposure != null;
  }

  private boolean closeExposure(long number, boolean wasRead) {
    Exposure exposure = exposed.remove(number);
    if (exposure != null) {
      exposure.close(wasRead);
    }
    return exposure != null;
  }

  /** It is kept while the envelope finds no room. */
  private @Nullable Exposure exposureOf(Outgoing message) {
    Exposure exposure = exposed.isEmpty() ? null : exposed.get(message.number);
    if (exposure == null && outbox.exposes) {
      exposure = peer.expose(message);
      if (exposure != null) {
        exposed.put(message.number, exposure);
      }
    }
    return exposure;
  }

  private Outgoing inBulk(long number) {
    Outgoing message = peer.bulk == null ? null : outbox.find(number);
    if (message == null || message.isPushed()) {
      throw outbox.garbage(peer, "word of a bulk transfer of message " + number);
    }
    return message;
  }

  private void onPartDone(Outgoing message) {
    if (message.isInTwoParts) {
      message.isInTwoParts = false;
    } else {
      onSettled(message.number);
    }
  }

  /** The replica's feeder has died. It has dropped the parts of payloads that it had. */
  void onResume(long next) {
    if (isFeeding || next != arrived) {
      throw outbox.garbage(peer, "a request to resume at message " + next);
    }
    isFeeding = true;
    feedTheRest();
  }

  /** Takes over what was known, at a cut, of the process that this replica continues. */
  void inherit(Feed origin) {
    assert origin.transfers.isEmpty() : "a cut lets every transfer end";
    weightConsumed = origin.weightConsumed;
    arrived = origin.arrived;
    lastMark = origin.lastMark;
    for (long number : origin.open.sortedKeys()) {
      onOpen(number);
    }
  }

  /** As a view begins. */
  void feedIfFirst() {
    if (isFeeding && !peer.isMuted()) {
      feedTheRest();
    }
  }

  private void feedTheRest() {
    cursor = arrived;
    offered = outbox.nextNumber();
    for (long number : open.sortedKeys()) {
      Outgoing message = outbox.find(number);
      if (message != null && message.isPushed()) {
        request(number);
      }
    }
    outbox.wake(this);
  }

  void onOpen(long number) {
    open.put(number, true);
  }

  void onSettled(long number) {
    open.remove(number);
    requested.remove(number);
    outbox.settle(number);
  }

  void onAck(long arrivedNow, long consumedNow, long mark, CallTrace trace) {
    if (outbox.isAcknowledged) {
      if (arrivedNow < arrived) {
        throw outbox.garbage(peer, "an acknowledgement that goes back to message " + arrivedNow);
      }
      long first = arrived;
      arrived = arrivedNow;
      lastMark = mark;
      // The log keeps a message until now, so no twin is too far ahead to be compared.
      Outgoing last = arrivedNow > first ? outbox.find(arrivedNow - 1) : null;
      if (last != null) {
        compare(last, trace);
      }
      for (long number = first; number < Math.min(arrivedNow, outbox.nextNumber()); number++) {
        if (!open.containsKey(number)) {
          onSettled(number);
        }
      }
    }
    weightConsumed = consumedNow;
    outbox.moveWindow();
  }

  private void request(long number) {
    if (!has(number) && !requested.containsKey(number)) {
      requested.put(number, true);
      if (number < offered) {
        transfers.add(number);
      }
    }
  }

  @Override
  boolean write() {
    while (!heldByLink.isEmpty() && peer.link.hasLetGo(heldByLink.peek())) {
      heldByLink.remove();
      onSettled(heldByLink.remove());
    }
    while (!peer.isMuted()) {
      if (!transfers.isEmpty()) {
        if (!writePiece(requireNonNull(outbox.find(transfers.peek())))) {
          return false;
        }
      } else if (cursor >= outbox.nextNumber()) {
        return heldByLink.isEmpty();
      } else if (!writeEnvelope(requireNonNull(outbox.find(cursor)))) {
        return false;
      }
    }
    return true;
  }

  private int pieceAt(long position, long total) {
    return (int) Math.min(total - position, peer.link.pieceAt(position));
  }

  private boolean writeEnvelope(Outgoing message) {
    if (!decisions.isCommitted(message.stamp)) {
      return false;
    }
    assert isFeeding : "a receiver hears one feeder";
    boolean pushed = message.isPushed();
    int piece = pushed ? pieceAt(0, message.bytes) : 0;
    long location = peer.locationOf(message);
    boolean isLocated = location != BulkTransfer.NOWHERE;
    Exposure exposure = pushed ? null : exposureOf(message);
    int flags =
        message.flags
            | (exposure != null ? StreamFrames.EXPOSED : 0)
            | (isLocated ? StreamFrames.LOCATED : 0)
            | (outbox.passesOnMixing() ? StreamFrames.MIXED : 0);
    Frame frame = peer.claim(StreamFrames.MESSAGE | flags, exposure == null ? piece : Ticket.BYTES);
    if (frame == null) {
      return false;
    } else if (exposure == null) {
      message.packInto(frame, 0);
    } else {
      exposure.ticket().fill(frame);
    }
    frame.setWord(0, message.context);
    frame.setWord(1, message.bytes);
    frame.setWord(2, message.label);
    frame.setWord(3, isLocated ? location : message.mark);
    peer.publish();
    cursor++;
    boolean isWhole = pushed && piece == message.bytes;
    if (pushed && !isWhole) {
      transfers.add(message.number);
      transferPosition = piece;
    }
    if (!outbox.isAcknowledged) {
      arrived = cursor;
      if (isWhole) {
        outbox.settle(message.number);
      } else {
        onOpen(message.number);
      }
    }
    return true;
  }

  private boolean writePiece(Outgoing message) {
    if (!decisions.isCommitted(message.stamp)) {
      return false;
    }
    assert isFeeding && transferPosition <= message.bytes;
    BulkTransfer bulk = peer.bulk;
    if (bulk != null && message.pulledInto != BulkTransfer.NOWHERE && bulk.reachesPeer()) {
      message.writeBy(bulk);
      peer.tell(StreamFrames.WRITTEN, message.number);
      endTransfer(message);
      return true;
    }
    transferPosition = Math.max(transferPosition, message.pulledFrom);
    int piece = pieceAt(transferPosition, message.bytes);
    if (transferPosition == 0) {
      isTransferInPlace = message.bytes > peer.link.maxPayloadBytes() && peer.sendsInPlace();
    }
    Frame frame =
        isTransferInPlace
            ? peer.link.claimInPlace(
                StreamFrames.PIECE, piece, message.inPlace(transferPosition, piece))
            : peer.claim(StreamFrames.PIECE, piece);
    if (frame == null) {
      return false;
    } else if (!isTransferInPlace) {
      message.packInto(frame, transferPosition);
    }
    frame.setWord(0, message.number);
    frame.setWord(1, message.bytes);
    frame.setWord(2, transferPosition);
    peer.publish();
    transferPosition += piece;
    if (transferPosition == message.bytes) {
      endTransfer(message);
    }
    return true;
  }

  private void endTransfer(Outgoing message) {
    transfers.remove();
    transferPosition = 0;
    if (isTransferInPlace) {
      isTransferInPlace = false;
      heldByLink.add(peer.link.mark());
      heldByLink.add(message.number);
    } else if (!outbox.isAcknowledged) {
      onPartDone(message);
    }
  }
}
