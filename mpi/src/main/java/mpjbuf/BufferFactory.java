package mpjbuf;

/** Makes the bytes under a {@link Buffer}. */
public final class BufferFactory {
  private BufferFactory() {}

  public static RawBuffer create(int size) {
    return new RawBuffer(size);
  }

  /** Does nothing: the garbage collector takes the bytes back. */
  public static void destroy(RawBuffer buffer) {}
}
