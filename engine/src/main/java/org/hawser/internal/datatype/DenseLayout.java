package org.hawser.internal.datatype;

/** The layout of items whose packed bytes lie in the buffer as they are. */
final class DenseLayout extends TypeLayout {
  DenseLayout(TypeMap type, boolean isVerbatim) {
    super(type, isVerbatim);
  }

  DenseLayout(TypeMap type, int mark) {
    super(type, false, mark);
  }

  @Override
  public boolean isContiguous() {
    return true;
  }

  @Override
  public void pack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    Memory.copy(buffer, origin + position, packed, offset, bytes);
  }

  @Override
  public void unpack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    Memory.copy(packed, offset, buffer, origin + position, bytes);
  }
}
