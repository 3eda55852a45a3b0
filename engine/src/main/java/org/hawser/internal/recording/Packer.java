package org.hawser.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Writes numbers in as few bytes as they need: zigzag, then seven bits a byte, low bits first. */
public final class Packer {
  private static final int MOST_BYTES_PER_NUMBER = 10;

  private byte[] bytes = new byte[256];
  private int size;

  public Packer number(long value) {
    makeRoom(MOST_BYTES_PER_NUMBER);
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  Packer text(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    number(encoded.length);
    makeRoom(encoded.length);
    System.arraycopy(encoded, 0, bytes, size, encoded.length);
    size += encoded.length;
    return this;
  }

  public int size() {
    return size;
  }

  /** Returns what was written, and starts afresh. */
  public byte[] take() {
    byte[] taken = Arrays.copyOf(bytes, size);
    size = 0;
    return taken;
  }

  private void makeRoom(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }
}
