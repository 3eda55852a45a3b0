package mpjbuf;

/** What {@code Pack} fills, to be sent as {@code MPI.PACKED}. A {@code byte[]} does as well. */
public final class Buffer {
  private final RawBuffer bytes;

  public Buffer(int capacity) {
    bytes = new RawBuffer(capacity);
  }

  /** Uses all of {@code buffer}: Hawser needs no room for a header, so it ignores the numbers. */
  public Buffer(RawBuffer buffer, int bufoffset, int capacity) {
    bytes = buffer;
  }

  public RawBuffer getStaticBuffer() {
    return bytes;
  }
}
