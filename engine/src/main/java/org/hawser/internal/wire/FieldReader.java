package org.hawser.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.BitSet;
import org.hawser.internal.job.JobShape;

/**
 * Reads what {@link FieldWriter} writes, and believes no count that the remaining bytes could not
 * fill. Messages may hold every type that has a method {@code readX()} here and {@code writeX}
 * there.
 */
public final class FieldReader {
  private final String name;
  private final ByteBuffer in;

  /** {@code name} is what errors call the whole. */
  public FieldReader(String name, ByteBuffer in) {
    this.name = name;
    this.in = in;
  }

  public static int checkBodyLength(String name, int length, int most) throws ProtocolException {
    if (length <= Integer.BYTES || length > most) {
      throw new ProtocolException(name + " of " + length + " bytes");
    }
    return length;
  }

  public void expectSchema(int schema) throws ProtocolException {
    if (readInt() != schema) {
      throw refusal("is from another release of Hawser, or another build");
    }
  }

  public void expectEnd() throws ProtocolException {
    if (in.hasRemaining()) {
      throw refusal("goes on for " + in.remaining() + " bytes after its end");
    }
  }

  public ProtocolException refusal(String cause) {
    return new ProtocolException(name + " " + cause);
  }

  /** For a type that reads itself. */
  public ByteBuffer rest() {
    return in;
  }

  public byte readByte() throws ProtocolException {
    return holding(1).get();
  }

  public boolean readBoolean() throws ProtocolException {
    byte value = readByte();
    if (value != 0 && value != 1) {
      throw refusal("has " + value + " in place of true or false");
    }
    return value == 1;
  }

  public int readInt() throws ProtocolException {
    return holding(Integer.BYTES).getInt();
  }

  public long readLong() throws ProtocolException {
    return holding(Long.BYTES).getLong();
  }

  public <E extends Enum<E>> E readEnum(E[] constants) throws ProtocolException {
    int ordinal = readInt();
    if (ordinal < 0 || ordinal >= constants.length) {
      throw refusal("has the unknown constant " + ordinal);
    }
    return constants[ordinal];
  }

  public int readCount(int leastBytesEach) throws ProtocolException {
    int count = readInt();
    if (count < 0 || count > in.remaining() / leastBytesEach) {
      throw refusal("claims " + count + " elements");
    }
    return count;
  }

  public byte[] readBytes() throws ProtocolException {
    byte[] bytes = new byte[readCount(1)];
    in.get(bytes);
    return bytes;
  }

  public int[] readInts() throws ProtocolException {
    int[] values = new int[readCount(Integer.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.getInt();
    }
    return values;
  }

  public long[] readLongs() throws ProtocolException {
    long[] values = new long[readCount(Long.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.getLong();
    }
    return values;
  }

  public String readText() throws ProtocolException {
    return new String(readBytes(), UTF_8);
  }

  public Path readPath() throws ProtocolException {
    return Path.of(readText());
  }

  public BitSet readBits() throws ProtocolException {
    return BitSet.valueOf(readBytes());
  }

  public JobShape readShape() throws ProtocolException {
    return new JobShape(readInts(), readBoolean(), readBoolean());
  }

  private ByteBuffer holding(int bytes) throws ProtocolException {
    if (in.remaining() < bytes) {
      throw refusal("is cut short");
    }
    return in;
  }
}
