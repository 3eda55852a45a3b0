package org.hawser.internal.core.comm;

import org.hawser.internal.core.match.Operation;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * The buffer for buffered sends that a process, a session or a communicator may have. It is only a
 * budget, because a buffered message is copied to the heap.
 */
public final class SendBuffer {
  /** The size of an automatic buffer, which only the heap bounds. */
  public static final long AUTOMATIC = Long.MAX_VALUE;

  private static final long NONE = -1;

  /**
   * The budget without a buffer. Other MPIs let small messages through, and programs rely on it.
   */
  private static final long GRACE_BYTES = 64 * 1024;

  /** What the program attached. */
  public record Attached(long address, long bytes) {}

  private final DetachedSends sends;
  private volatile Attached attached = new Attached(0, NONE);

  /** Guarded by the engine's lock. */
  long reserved;

  public SendBuffer(DetachedSends sends) {
    this.sends = sends;
  }

  public synchronized void attach(long address, long bytes) {
    if (isAttached()) {
      throw new MpiError(
          ErrorClass.BUFFER,
          (attached.bytes == AUTOMATIC
                  ? "an automatic buffer"
                  : "a buffer of " + attached.bytes + " bytes")
              + " is attached already");
    }
    attached = new Attached(address, bytes);
  }

  /** Waits until the buffered messages have left. Without a buffer, the result is all zeros. */
  public Attached detach() {
    Attached old;
    synchronized (this) {
      old = attached;
      attached = new Attached(0, NONE);
    }
    flush();
    return new Attached(old.address, Math.max(old.bytes, 0));
  }

  public void flush() {
    sends.awaitThoseOf(this);
  }

  /** Completes when the messages that are in the buffer now have left. */
  public Operation startFlush() {
    return sends.watchThoseOf(this);
  }

  boolean isAttached() {
    return attached.bytes != NONE;
  }

  long freeBytes() {
    return (isAttached() ? attached.bytes : GRACE_BYTES) - reserved;
  }

  MpiError tooSmallFor(long needed) {
    return new MpiError(
        ErrorClass.BUFFER,
        ("the message needs " + needed + " bytes with BSEND_OVERHEAD, but ")
            + (isAttached()
                ? "only "
                    + freeBytes()
                    + " of the attached buffer's "
                    + attached.bytes
                    + " are free"
                : "no buffer is attached"));
  }
}
