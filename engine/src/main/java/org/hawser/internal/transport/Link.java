package org.hawser.internal.transport;

import org.jspecify.annotations.Nullable;

/**
 * Carries frames to and from one process, whole and in order, for as long as both ends live. No
 * method waits: the caller drives progress by trying again. One thread at a time uses a link.
 */
public interface Link {
  /** The bound on a payload: a multiple of 32, so that a quarter of it holds whole elements. */
  int maxPayloadBytes();

  /**
   * How much of a long payload goes into the frame that starts at {@code position}. The first
   * pieces are small, so that the receiver starts to copy early.
   */
  default int pieceAt(long position) {
    int quarter = maxPayloadBytes() / 4;
    return Math.clamp(position / 2 / quarter, 1, 4) * quarter;
  }

  /** Room for one frame, or null while the link is full. Fill it, then {@link #publish} it. */
  @Nullable Frame claim(int kind, int payloadBytes);

  /** Whether {@link #claimInPlace} would be quicker than a copy. */
  default boolean sendsInPlace() {
    return false;
  }

  /**
   * Like {@link #claim}, for a frame that needs only its words. The link reads the payload from the
   * buffer as often as it must, until it {@link #hasLetGo}.
   */
  default @Nullable Frame claimInPlace(int kind, int payloadBytes, InPlace payload) {
    throw new UnsupportedOperationException();
  }

  void publish();

  /** Stands for all that has been published so far. */
  default long mark() {
    return 0;
  }

  /** Whether the link is done with the buffers of the frames up to that mark. */
  default boolean hasLetGo(long mark) {
    return true;
  }

  /** The oldest frame that has arrived, or null. It stays until {@link #consume}. */
  @Nullable Frame peek();

  void consume();

  /** Null unless the link has a way to move payloads besides its frames. */
  default @Nullable BulkTransfer bulk() {
    return null;
  }

  /** Null unless the link has a fabric, which it may get at any time. */
  default @Nullable RemoteReads remoteReads() {
    return null;
  }

  /**
   * Tells a borrower where the link stands. Until it is {@linkplain #reclaim reclaimed}, nothing
   * else may be called. Only the links of a network with {@link Network#ringFacts} can be lent.
   */
  default void lend(Lane lane, boolean hasPeerCalled) {
    throw new UnsupportedOperationException();
  }

  /** Goes on from where the borrower has stopped, and counts the frames that it has moved. */
  default void reclaim(Lane lane, FrameCounter counter) {
    throw new UnsupportedOperationException();
  }

  /** Hears of the frames that a borrower has moved. */
  interface FrameCounter {
    void add(long sent, long received);
  }
}
