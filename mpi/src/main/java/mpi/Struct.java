package mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * Describes a record that lies in bytes. A subclass adds its fields in order, keeps the offsets
 * that it gets, and reads and writes them in its own subclass of {@link Data}. Fields follow each
 * other without padding, unless {@link #setOffset} adds some.
 */
// Programs assign getData's result to their own class of Data, without a cast.
@SuppressWarnings({"TypeParameterUnusedInFormals", "unchecked"})
public abstract class Struct {
  private record Member(int offset, int length, Datatype type) {}

  private final List<Member> members = new ArrayList<>();
  private int end;
  private @Nullable Datatype type;

  public Struct() {}

  /** A struct of MPI's own, with the layout of a predefined pair. */
  Struct(TypeMap pair) {
    type = new Datatype("", pair, Primitive.BYTE, false);
  }

  /** Makes a view that is not yet placed. */
  protected abstract Data newData();

  /** The bytes from one record to the next. */
  public final int getExtent() throws MPIException {
    return getType().getExtent();
  }

  /** The committed datatype. No field can be added after this. */
  public final synchronized Datatype getType() throws MPIException {
    if (type == null || type.isNull()) {
      int[] lengths = members.stream().mapToInt(Member::length).toArray();
      int[] offsets = members.stream().mapToInt(Member::offset).toArray();
      Datatype[] types = members.stream().map(Member::type).toArray(Datatype[]::new);
      type = Datatype.createStruct(lengths, offsets, types).ready();
    }
    return type;
  }

  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  /** A view of record number {@code index}. */
  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return (T) place(buffer, Math.multiplyExact(index, getExtent()));
  }

  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(MPI.slice(array, 0), index);
  }

  /** Puts the next field at {@code offset}. */
  public final Struct setOffset(int offset) {
    requireOpen();
    if (offset < end) {
      throw new IllegalArgumentException(
          "the offset " + offset + " is before the last field's end, " + end);
    }
    end = offset;
    return this;
  }

  public final int addByte() {
    return addByte(1);
  }

  public final int addByte(int length) {
    return addData(MPI.BYTE, length);
  }

  public final int addChar() {
    return addChar(1);
  }

  public final int addChar(int length) {
    return addData(MPI.CHAR, length);
  }

  public final int addShort() {
    return addShort(1);
  }

  public final int addShort(int length) {
    return addData(MPI.SHORT, length);
  }

  public final int addInt() {
    return addInt(1);
  }

  public final int addInt(int length) {
    return addData(MPI.INT, length);
  }

  public final int addLong() {
    return addLong(1);
  }

  public final int addLong(int length) {
    return addData(MPI.LONG, length);
  }

  public final int addFloat() {
    return addFloat(1);
  }

  public final int addFloat(int length) {
    return addData(MPI.FLOAT, length);
  }

  public final int addDouble() {
    return addDouble(1);
  }

  public final int addDouble(int length) {
    return addData(MPI.DOUBLE, length);
  }

  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  public final int addStruct(Struct struct, int length) throws MPIException {
    return addData(struct.getType(), length);
  }

  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  /** Adds an array of {@code length} items, and returns its offset. */
  public final int addData(Datatype type, int length) throws MPIException {
    requireOpen();
    int offset = end;
    end = Math.addExact(offset, Math.multiplyExact(length, bytesOf(type)));
    members.add(new Member(offset, length, type.dup()));
    return offset;
  }

  private void requireOpen() {
    if (type != null) {
      throw new IllegalStateException("the struct is in use, so its fields are fixed");
    }
  }

  private Data place(ByteBuffer buffer, int start) {
    Data data = newData();
    data.buffer = buffer;
    data.start = start;
    return data;
  }

  private static int bytesOf(Datatype type) {
    return type.getExtent() * type.base().size();
  }

  /** A view of one record. A field is named by its offset, and an index counts within an array. */
  @SuppressWarnings("ClassCanBeStatic") // Programs' subclasses are compiled against an inner class.
  public abstract class Data {
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private int start;

    public Data() {}

    /** A buffer that starts at this record. */
    public final ByteBuffer getBuffer() {
      return MPI.slice(buffer, start);
    }

    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return getBuffer(type, field, 0);
    }

    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      return MPI.slice(buffer, at(field, index, bytesOf(type)));
    }

    protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
      return (D) ((Struct) struct).place(buffer, at(field, index, struct.getExtent()));
    }

    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    protected final byte getByte(int field, int index) {
      return buffer.get(at(field, index, Byte.BYTES));
    }

    protected final void putByte(int field, byte value) {
      putByte(field, 0, value);
    }

    protected final void putByte(int field, int index, byte value) {
      buffer.put(at(field, index, Byte.BYTES), value);
    }

    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    protected final char getChar(int field, int index) {
      return buffer.getChar(at(field, index, Character.BYTES));
    }

    protected final void putChar(int field, char value) {
      putChar(field, 0, value);
    }

    protected final void putChar(int field, int index, char value) {
      buffer.putChar(at(field, index, Character.BYTES), value);
    }

    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    protected final short getShort(int field, int index) {
      return buffer.getShort(at(field, index, Short.BYTES));
    }

    protected final void putShort(int field, short value) {
      putShort(field, 0, value);
    }

    protected final void putShort(int field, int index, short value) {
      buffer.putShort(at(field, index, Short.BYTES), value);
    }

    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    protected final int getInt(int field, int index) {
      return buffer.getInt(at(field, index, Integer.BYTES));
    }

    protected final void putInt(int field, int value) {
      putInt(field, 0, value);
    }

    protected final void putInt(int field, int index, int value) {
      buffer.putInt(at(field, index, Integer.BYTES), value);
    }

    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    protected final long getLong(int field, int index) {
      return buffer.getLong(at(field, index, Long.BYTES));
    }

    protected final void putLong(int field, long value) {
      putLong(field, 0, value);
    }

    protected final void putLong(int field, int index, long value) {
      buffer.putLong(at(field, index, Long.BYTES), value);
    }

    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    protected final float getFloat(int field, int index) {
      return buffer.getFloat(at(field, index, Float.BYTES));
    }

    protected final void putFloat(int field, float value) {
      putFloat(field, 0, value);
    }

    protected final void putFloat(int field, int index, float value) {
      buffer.putFloat(at(field, index, Float.BYTES), value);
    }

    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    protected final double getDouble(int field, int index) {
      return buffer.getDouble(at(field, index, Double.BYTES));
    }

    protected final void putDouble(int field, double value) {
      putDouble(field, 0, value);
    }

    protected final void putDouble(int field, int index, double value) {
      buffer.putDouble(at(field, index, Double.BYTES), value);
    }

    private int at(int field, int index, int itemBytes) {
      return start + field + index * itemBytes;
    }
  }
}
