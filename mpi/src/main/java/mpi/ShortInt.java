package mpi;

import org.hawser.internal.datatype.Types;

/** Reads and writes items of {@link MPI#SHORT_INT} in bytes. */
public final class ShortInt extends Struct {
  private static final int INDEX = Integer.BYTES;

  ShortInt() {
    super(Types.SHORT_INT);
  }

  @Override
  protected Data newData() {
    return new Data();
  }

  /** A value and its index. */
  public final class Data extends Struct.Data {
    public Data() {}

    public short getValue() {
      return getShort(0);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putValue(short value) {
      putShort(0, value);
    }

    public void putIndex(int index) {
      putInt(INDEX, index);
    }
  }
}
