package org.hawser.internal.core.match;

/**
 * The contexts that belong to one communicator, window or file. Each member is its base context
 * with a number worked in that can be read again, so that all can be closed at once.
 */
public final class ContextFamily {
  public static final long SPREAD = 0xd1342543de82ef95L;
  private static final long INVERSE_OF_SPREAD = 0x572b5ee77a54e3bdL;

  /** Collectives have the numbers from 1 to below this, and further lines for messages the rest. */
  public static final long FIRST_LINE = 1L << 32;

  private static final long NUMBERS = 2 * FIRST_LINE;

  private ContextFamily() {}

  public static long member(long base, long number) {
    return base ^ (number * SPREAD);
  }

  public static boolean has(long base, long context) {
    return Long.compareUnsigned(numberOf(base, context), NUMBERS) < 0;
  }

  public static boolean isOfCollective(long base, long context) {
    long number = numberOf(base, context);
    return number > 0 && number < FIRST_LINE;
  }

  private static long numberOf(long base, long context) {
    return (base ^ context) * INVERSE_OF_SPREAD;
  }
}
