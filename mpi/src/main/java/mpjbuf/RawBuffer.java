package mpjbuf;

/** The bytes under a {@link Buffer}. */
public final class RawBuffer {
  private final byte[] bytes;

  RawBuffer(int capacity) {
    bytes = new byte[capacity];
  }

  public int getCapacity() {
    return bytes.length;
  }

  /** The bytes themselves, not a copy. */
  public byte[] array() {
    return bytes;
  }
}
