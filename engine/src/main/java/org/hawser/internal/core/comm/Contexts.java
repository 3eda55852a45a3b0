package org.hawser.internal.core.comm;

/**
 * Makes the numbers that keep communicators' traffic apart. Every member hashes what all of them
 * know, so they need no round of messages to agree. Among 64 bits a collision is negligible.
 */
public final class Contexts {
  private Contexts() {}

  /** A context that differs from {@code context}, and for each {@code salt}. */
  public static long mix(long context, long salt) {
    return scramble(scramble(context) + salt);
  }

  public static long mix(long context, String salt) {
    long mixed = context;
    for (int i = 0; i < salt.length(); i++) {
      mixed = mix(mixed, salt.charAt(i));
    }
    return mixed;
  }

  /** One step of the SplitMix64 generator, which is a bijection. */
  private static long scramble(long value) {
    long bits = value + 0x9e3779b97f4a7c15L;
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
