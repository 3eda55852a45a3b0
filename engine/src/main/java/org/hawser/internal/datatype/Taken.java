package org.hawser.internal.datatype;

/** The outcome of a receive that needed no request, in one number: its tag and its size. */
public final class Taken {
  /** The message must be received in the usual way. */
  public static final long NOTHING = -1;

  private Taken() {}

  public static long of(int tag, int bytes) {
    return (long) bytes << 32 | Integer.toUnsignedLong(tag);
  }

  public static int tag(long taken) {
    return (int) taken;
  }

  public static int bytes(long taken) {
    return (int) (taken >>> 32);
  }
}
