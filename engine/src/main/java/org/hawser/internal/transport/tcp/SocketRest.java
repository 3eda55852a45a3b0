package org.hawser.internal.transport.tcp;

/**
 * Decides when to look at a socket beside a fabric. A look is a system call, which takes longer
 * than a message takes through the fabric, and such a socket seldom has anything.
 */
final class SocketRest {
  static final long LONGEST_NANOS = 200_000;

  /** A thread that waits for one link starts no round, so its clock stands still. */
  private static final int LONGEST_LOOKS = 2048;

  private static final int WAKEFUL_LOOKS = 256;

  private boolean isAllowed;
  private int wakefulLooks;
  private int skippedLooks;
  private long lookedNanos;

  void allow(boolean is) {
    isAllowed = is;
  }

  boolean isResting() {
    return isAllowed && wakefulLooks == 0;
  }

  void onBytes() {
    wakefulLooks = WAKEFUL_LOOKS;
  }

  boolean skipsLook(long roundNanos) {
    if (!isAllowed) {
      return false;
    } else if (wakefulLooks > 0) {
      wakefulLooks--;
    } else if (++skippedLooks < LONGEST_LOOKS && roundNanos - lookedNanos < LONGEST_NANOS) {
      return true;
    }
    skippedLooks = 0;
    lookedNanos = roundNanos;
    return false;
  }
}
