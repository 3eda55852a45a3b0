package org.hawser.internal.transport.ofi;

import java.lang.foreign.MemorySegment;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.RemoteReads;
import org.hawser.internal.transport.RemoteReads.Ticket;
import org.hawser.internal.transport.ofi.FabricEndpoint.Registration;
import org.hawser.internal.transport.ofi.Pieces.Piece;
import org.jspecify.annotations.Nullable;

/**
 * A connection between two endpoints: messages in order, and remote reads. Its name is a secret of
 * its two processes, and stands in each message. It ends at its first failure.
 *
 * <p>Each message tells how many of the other direction were taken, and a sender is at most {@link
 * #WINDOW} ahead of that. This bounds what a provider must keep for receives yet to be posted.
 */
public final class Pairing {
  /** The bound on a message. */
  public static final int BODY_BYTES = Pieces.BODY_BYTES;

  /** There is no message, or no room for one. */
  public static final int NONE = -1;

  private static final int WINDOW = 64;

  /** So that a peer which has stopped leaves pieces for the others. */
  private static final int MAX_PIECES = 8;

  final long name;
  final FabricTransfers transfers;
  final FabricTransfers.Peer peer;

  /** When a read last ended. */
  long readNanos;

  private final FabricChannel channel;
  private final @Nullable Piece[] arrived = new Piece[WINDOW];

  /** By the index of a piece whose read is in flight. */
  private final @Nullable PayloadFetch[] readers = new PayloadFetch[Pieces.COUNT];

  // These count messages, and may wrap.
  private int sent;
  private int takenThere;
  private int taken;
  private int takenReported;

  /** A message that the provider has been too busy for. */
  private @Nullable Piece unsent;

  private int piecesHeld;
  private int exposures;
  private long pollsSeen = -1;
  private boolean isOver;

  Pairing(FabricChannel channel, FabricTransfers transfers, FabricTransfers.Peer peer, long name) {
    this.channel = channel;
    this.transfers = transfers;
    this.peer = peer;
    this.name = name;
    transfers.admit(this);
  }

  /** Where in {@link Fabric#memory} the next message is to be written, or {@link #NONE}. */
  public int claim() {
    Piece piece = sendUnsent() && sent - takenThere < WINDOW ? nextFree() : null;
    return piece == null ? NONE : piece.bodyAt;
  }

  /** Sends the claimed message. If this returns false, it must be claimed and written again. */
  public boolean publish(int bytes) {
    boolean isTaken = transmit(bytes);
    sent += isTaken ? 1 : 0;
    return isTaken;
  }

  /** Whether {@link #flush} has work. */
  public boolean hasUnsent() {
    return !isOver() && (unsent != null || owesReport());
  }

  public void flush() {
    if (sendUnsent() && owesReport()) {
      boolean _ = transmit(0);
    }
  }

  /** Where in {@link Fabric#memory} the oldest message lies, or {@link #NONE}. */
  public int peek() {
    Piece piece = arrived[taken & (WINDOW - 1)];
    if (piece == null) {
      // One poll serves all the pairings that are looked at in a round.
      if (pollsSeen == transfers.polls) {
        transfers.poll();
        piece = arrived[taken & (WINDOW - 1)];
      }
      pollsSeen = transfers.polls;
    }
    return piece == null ? NONE : piece.bodyAt;
  }

  /** Of the message that {@link #peek} has found. */
  public int peekedBytes() {
    Piece piece = arrived[taken & (WINDOW - 1)];
    return piece == null ? 0 : piece.bytes;
  }

  public void consume() {
    release(taken++ & (WINDOW - 1));
  }

  /** See {@link RemoteReads#expose}. */
  public RemoteReads.@Nullable Exposure expose(MemorySegment payload) {
    Registration region = isOver() ? null : transfers.register(payload, FabricAbi.FI_REMOTE_READ);
    return region == null ? null : new ExposedPayload(region);
  }

  /** Whether the ticket was made for this pairing. */
  public boolean honours(Ticket ticket) {
    return !isOver() && ticket.pairing() == name;
  }

  /** See {@link RemoteReads#fetch}. */
  public RemoteReads.Fetch fetch(
      Ticket ticket, long bytes, @Nullable MemorySegment into, BulkTransfer.Destination pieces) {
    // The provider would write to read-only memory, which a copy refuses.
    Registration target =
        into == null || into.isReadOnly() ? null : transfers.register(into, FabricAbi.FI_READ);
    return new PayloadFetch(this, ticket, bytes, target, pieces);
  }

  /** Nothing more is sent. It may be called in the middle of anything. */
  public void fail() {
    if (!isOver) {
      isOver = true;
      transfers.dismiss(this);
      // A transfer with a peer that has gone silent may never end, or go on at any time.
      if (piecesHeld > (unsent == null ? 0 : 1) || exposures > 0) {
        transfers.close();
      }
      channel.onPairingFailed();
    }
  }

  boolean isOver() {
    return isOver || transfers.isClosed();
  }

  /** After {@link #fail}, once no message of it is being read. */
  void discard() {
    for (int i = 0; i < WINDOW; i++) {
      release(i);
    }
    if (unsent != null) {
      give(unsent);
      unsent = null;
    }
  }

  /** Returns whether it keeps the piece. */
  boolean onMessage(Piece piece) {
    int place = piece.number() & (WINDOW - 1);
    int ahead = piece.number() - taken;
    boolean hasBody = piece.bytes > 0;
    if (sent - piece.taken() < 0
        || (hasBody && (ahead < 0 || ahead >= WINDOW || arrived[place] != null))) {
      fail();
      return false;
    }
    takenThere += Math.max(0, piece.taken() - takenThere);
    if (hasBody) {
      arrived[place] = piece;
    }
    return hasBody;
  }

  void onTransferred(Piece piece, boolean hasSucceeded) {
    PayloadFetch reader = readers[piece.index];
    readers[piece.index] = null;
    if (reader == null) {
      give(piece);
    } else if (hasSucceeded) {
      readNanos = System.nanoTime();
      reader.onRead(piece);
    }
    if (!hasSucceeded) {
      fail();
    }
  }

  /** Null while there is no room for another transfer. */
  @Nullable Piece nextFree() {
    return isOver || piecesHeld >= MAX_PIECES ? null : transfers.nextFree();
  }

  /** Says what has become of the start of a read, which used the next free piece. */
  boolean onReadStarted(long result, PayloadFetch reader) {
    if (result == 0) {
      readers[take().index] = reader;
    }
    return isAccepted(result);
  }

  void give(Piece piece) {
    piecesHeld--;
    transfers.give(piece);
  }

  private Piece take() {
    piecesHeld++;
    return transfers.take();
  }

  private boolean owesReport() {
    return taken - takenReported >= WINDOW / 2;
  }

  private boolean transmit(int bytes) {
    Piece piece = nextFree();
    if (piece == null) {
      return false;
    }
    piece.bytes = bytes;
    piece.setHeader(name, sent, taken);
    if (Pieces.HEADER_BYTES + bytes > transfers.injectBytes) {
      unsent = take();
      boolean _ = sendUnsent();
    } else if (!isAccepted(transfers.inject(piece, peer))) {
      return false;
    }
    takenReported = taken;
    return true;
  }

  private boolean sendUnsent() {
    if (unsent != null && !isOver && isAccepted(transfers.send(unsent, this))) {
      unsent = null;
    }
    return unsent == null;
  }

  private boolean isAccepted(long result) {
    if (result != 0 && result != FabricEndpoint.BUSY) {
      fail();
    }
    return result == 0;
  }

  private void release(int place) {
    Piece piece = arrived[place];
    arrived[place] = null;
    if (piece != null) {
      transfers.recycle(piece);
    }
  }

  private final class ExposedPayload implements RemoteReads.Exposure {
    private final Registration region;
    private final Ticket ticket;

    ExposedPayload(Registration region) {
      this.region = region;
      this.ticket = new Ticket(name, region.key(), region.remoteAddress());
      exposures++;
    }

    @Override
    public Ticket ticket() {
      return ticket;
    }

    @Override
    public void close(boolean wasRead) {
      exposures--;
      region.close();
      channel.bytesRead += wasRead ? region.memory.byteSize() : 0;
    }

    @Override
    public void revoke() {
      transfers.close();
    }
  }
}
