package mpi;

import org.hawser.internal.datatype.Types;

/** Reads and writes items of {@link MPI#INT2} in bytes. */
public final class Int2 extends Struct {
  private static final int INDEX = Integer.BYTES;

  Int2() {
    super(Types.INT2);
  }

  @Override
  protected Data newData() {
    return new Data();
  }

  /** A value and its index. */
  public final class Data extends Struct.Data {
    public Data() {}

    public int getValue() {
      return getInt(0);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putValue(int value) {
      putInt(0, value);
    }

    public void putIndex(int index) {
      putInt(INDEX, index);
    }
  }
}
