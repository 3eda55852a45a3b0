package org.hawser.internal.transport.ofi;

import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.RemoteReads;
import org.hawser.internal.transport.RemoteReads.Ticket;
import org.hawser.internal.transport.ofi.FabricEndpoint.Registration;
import org.hawser.internal.transport.ofi.Pieces.Piece;
import org.jspecify.annotations.Nullable;

/** Reads one payload in several parts: straight into native memory, or else through pieces. */
final class PayloadFetch implements RemoteReads.Fetch {
  /** A longer read holds up the pings behind it, and a software provider overlaps less of it. */
  private static final int MAX_READ_BYTES = 512 << 10;

  /** The pairing's other pieces are left for its messages. */
  private static final int MAX_READS = 4;

  /** A provider need not report a read whose peer has gone. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Pairing pairing;
  private final FabricTransfers transfers;
  private final Ticket ticket;
  private final long bytes;
  private final @Nullable Registration target;
  private final BulkTransfer.Destination pieces;
  private final long startNanos = System.nanoTime();
  private final ArrayDeque<Piece> reads = new ArrayDeque<>(MAX_READS);

  /** A bit for each piece whose read has ended, by its index. */
  private long ended;

  private long asked;
  private long done;

  PayloadFetch(
      Pairing pairing,
      Ticket ticket,
      long bytes,
      @Nullable Registration target,
      BulkTransfer.Destination pieces) {
    this.pairing = pairing;
    this.transfers = pairing.transfers;
    this.ticket = ticket;
    this.bytes = bytes;
    this.target = target;
    this.pieces = pieces;
  }

  @Override
  public State advance() {
    ask();
    // The time is taken first, so that a pause of this process is not held against the peer.
    long nowNanos = System.nanoTime();
    transfers.poll();
    deliver();
    if (done == bytes) {
      closeTarget();
      return State.DONE;
    } else if (Math.min(nowNanos - startNanos, nowNanos - pairing.readNanos) > PATIENCE_NANOS) {
      pairing.fail();
    }
    if (pairing.isOver()) {
      cancel();
      return State.FAILED;
    }
    return State.UNDER_WAY;
  }

  @Override
  public void cancel() {
    if (!reads.isEmpty()) {
      transfers.close();
    }
    closeTarget();
  }

  void onRead(Piece piece) {
    ended |= 1L << piece.index;
  }

  private void ask() {
    int most = target == null ? Pieces.BODY_BYTES : MAX_READ_BYTES;
    while (asked < bytes && reads.size() < MAX_READS) {
      Piece piece = pairing.nextFree();
      if (piece == null) {
        return;
      }
      piece.bytes = (int) Math.min(bytes - asked, Math.min(most, transfers.maxTransferBytes));
      long from = ticket.address() + asked;
      long result = transfers.read(piece, pairing, from, ticket.key(), target, asked);
      if (!pairing.onReadStarted(result, this)) {
        return;
      }
      reads.add(piece);
      asked += piece.bytes;
    }
  }

  /** Once the endpoint is closed, its pieces may belong to the next. */
  private void deliver() {
    while (!reads.isEmpty()
        && (ended & 1L << reads.element().index) != 0
        && !transfers.isClosed()) {
      Piece piece = reads.remove();
      ended &= ~(1L << piece.index);
      if (target == null) {
        pieces.accept(done, transfers.pieces.memory, piece.bodyAt, piece.bytes);
      }
      done += piece.bytes;
      pairing.give(piece);
    }
  }

  private void closeTarget() {
    if (target != null) {
      target.close();
    }
  }
}
