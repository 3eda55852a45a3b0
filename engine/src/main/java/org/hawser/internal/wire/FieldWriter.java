package org.hawser.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.BitSet;
import org.hawser.internal.job.JobShape;

/**
 * Builds one frame for a {@linkplain GenerateCodec generated codec}, in network byte order:
 *
 * <pre>
 * a frame                   | body length: 4 | hash of the schema: 4 | the message |
 * a record                  | its components in order ... |
 * a sealed interface        | kind: 1 | that kind's value |
 * an enum                   | ordinal: 4 |
 * what may be null          | 0 |  or  | 1 | the value |
 * a text, array, list, map  | count: 4 | its UTF-8, or its items ... |
 * </pre>
 */
public final class FieldWriter {
  private final int maxTextChars;
  private ByteBuffer out = ByteBuffer.allocate(64);

  public FieldWriter(int schema, int maxTextChars) {
    this.maxTextChars = maxTextChars;
    out.putInt(0).putInt(schema);
  }

  /** The frame fills its array from the start to the limit. */
  public ByteBuffer toFrame() {
    return out.putInt(0, out.position() - Integer.BYTES).flip();
  }

  public void writeByte(byte value) {
    roomFor(1).put(value);
  }

  public void writeBoolean(boolean value) {
    writeByte((byte) (value ? 1 : 0));
  }

  public void writeInt(int value) {
    roomFor(Integer.BYTES).putInt(value);
  }

  public void writeLong(long value) {
    roomFor(Long.BYTES).putLong(value);
  }

  @SuppressWarnings("EnumOrdinal") // The schema's hash covers the order of the constants.
  public void writeEnum(Enum<?> value) {
    writeInt(value.ordinal());
  }

  /** Without a count. */
  public void writeRaw(byte[] bytes) {
    roomFor(bytes.length).put(bytes);
  }

  public void writeBytes(byte[] bytes) {
    writeInt(bytes.length);
    writeRaw(bytes);
  }

  public void writeInts(int[] values) {
    writeInt(values.length);
    for (int value : values) {
      writeInt(value);
    }
  }

  public void writeLongs(long[] values) {
    writeInt(values.length);
    for (long value : values) {
      writeLong(value);
    }
  }

  public void writeText(String text) {
    writeBytes(text.substring(0, Math.min(text.length(), maxTextChars)).getBytes(UTF_8));
  }

  public void writePath(Path path) {
    writeText(path.toString());
  }

  public void writeBits(BitSet bits) {
    writeBytes(bits.toByteArray());
  }

  public void writeShape(JobShape shape) {
    writeInt(shape.ranks());
    for (int rank = 0; rank < shape.ranks(); rank++) {
      writeInt(shape.replicas(rank));
    }
    writeBoolean(shape.isResumable());
    writeBoolean(shape.survivesRanks());
  }

  private ByteBuffer roomFor(int bytes) {
    if (out.remaining() < bytes) {
      out = ByteBuffer.allocate(2 * out.position() + bytes).put(out.flip());
    }
    return out;
  }
}
