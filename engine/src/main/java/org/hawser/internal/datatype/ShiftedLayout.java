package org.hawser.internal.datatype;

/** A layout's packed bytes from {@code start} on. Messages in it are not converted. */
public record ShiftedLayout(Layout whole, long start) implements Layout {
  @Override
  public TypeMap type() {
    return whole.type();
  }

  @Override
  public void pack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    whole.pack(buffer, origin, start + position, packed, offset, bytes);
  }

  @Override
  public void unpack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    whole.unpack(buffer, origin, start + position, packed, offset, bytes);
  }
}
