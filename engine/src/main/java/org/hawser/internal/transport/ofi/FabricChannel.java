package org.hawser.internal.transport.ofi;

import java.util.concurrent.TimeUnit;
import org.hawser.internal.transport.ofi.FabricTransfers.Peer;
import org.jspecify.annotations.Nullable;

/**
 * The way to one peer through the fabric: a series of {@link Pairing}s, on which the two agree by
 * {@link FabricOffer}s. Each side chooses a random token, and the two together name a pairing. A
 * side ends that by changing its token. So only a process that has proved the job's secret can take
 * part, and nothing of an old pairing is taken for the new one's.
 */
public final class FabricChannel {
  private static final long SHORTEST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(64);

  /** Of this process's buffers, by the peer. */
  long bytesRead;

  private final Fabric fabric;
  private FabricOffer own = FabricOffer.NONE;
  private FabricOffer theirs = FabricOffer.NONE;

  /** Those that {@link #own} offers. */
  private @Nullable FabricTransfers transfers;

  private @Nullable Pairing pairing;

  /** The last that it has paired with on those transfers. */
  private @Nullable Peer peer;

  private boolean isFailureOwn;
  private long restNanos;
  private long restEndNanos = System.nanoTime();
  private boolean isClosed;

  FabricChannel(Fabric fabric) {
    this.fabric = fabric;
  }

  public Fabric fabric() {
    return fabric;
  }

  public long bytesRead() {
    return bytesRead;
  }

  /** It may be called in the middle of anything. */
  public void onOffer(FabricOffer offer) {
    if (offer.token() != theirs.token() && pairing != null && !pairing.isOver()) {
      pairing.fail();
      isFailureOwn = false;
    }
    theirs = offer;
    fabric.onChange();
  }

  /** That of the peer's provider; empty until it has told. */
  public String peersKind() {
    return theirs.kind();
  }

  /** Where the peer's messages arrive; null if there is none. */
  public @Nullable Pairing pairing() {
    return pairing;
  }

  /** Whether the peer is ready for the pairing's messages. */
  public boolean isAgreed() {
    return pairing != null && !pairing.isOver() && theirs.echo() == own.token();
  }

  /** While it {@link #isAgreed}: how much of this side's stream the peer had before. */
  public long receivedThere() {
    return theirs.received();
  }

  /**
   * Acts on all that has changed, while no message is being read.
   *
   * @param received how much of the peer's stream is here
   * @return what the peer must be told, if anything
   */
  public @Nullable FabricOffer review(long received, long nowNanos) {
    if (pairing != null && pairing.isOver()) {
      pairing.discard();
      pairing = null;
    }
    if (isFailureOwn) {
      isFailureOwn = false;
      restNanos = Math.clamp(2 * restNanos, SHORTEST_REST_NANOS, LONGEST_REST_NANOS);
      restEndNanos = nowNanos + restNanos;
    }
    FabricTransfers open = isClosed || nowNanos - restEndNanos < 0 ? null : fabric.transfers();
    long token = own.token();
    try {
      if (open != transfers) {
        transfers = open;
        token = open == null ? 0 : fabric.secret();
      }
      if (open != null
          && pairing == null
          && theirs.token() != 0
          && theirs.kind().equals(fabric.kind())) {
        peer = open.peerAt(theirs.address());
        pairing = new Pairing(this, open, peer, token ^ theirs.token());
      }
    } catch (FabricException e) {
      onPairingFailed();
    }
    long echo = pairing == null ? 0 : theirs.token();
    if (token == own.token() && echo == own.echo()) {
      return null;
    }
    byte[] address = open == null ? new byte[0] : open.address();
    own = new FabricOffer(token, echo, received, fabric.kind(), address);
    return own;
  }

  /** The pairing is silent, though the peer answers by another way. */
  public void fail() {
    if (pairing != null) {
      pairing.fail();
    }
  }

  /** For good. */
  public void close() {
    isClosed = true;
    if (pairing != null) {
      pairing.fail();
      pairing.discard();
      pairing = null;
    }
  }

  /**
   * The peer has been given up, and may yet be running. No key or address that it knows must work,
   * and whatever it has left half done in the provider must go.
   */
  public void shutOut() {
    close();
    if (peer != null) {
      fabric.renew();
      RegionGuard guard = peer.guard();
      if (guard != null) {
        guard.deleteFiles();
      }
      peer = null;
    }
  }

  void onPairingFailed() {
    isFailureOwn = true;
    fabric.onChange();
  }
}
