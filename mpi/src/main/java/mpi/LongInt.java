package mpi;

import org.hawser.internal.datatype.Types;

/** Reads and writes items of {@link MPI#LONG_INT} in bytes. */
public final class LongInt extends Struct {
  private static final int INDEX = Long.BYTES;

  LongInt() {
    super(Types.LONG_INT);
  }

  @Override
  protected Data newData() {
    return new Data();
  }

  /** A value and its index. */
  public final class Data extends Struct.Data {
    public Data() {}

    public long getValue() {
      return getLong(0);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putValue(long value) {
      putLong(0, value);
    }

    public void putIndex(int index) {
      putInt(INDEX, index);
    }
  }
}
