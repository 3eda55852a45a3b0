package org.hawser.internal.datatype;

/** The places of another layout, for packed bytes that have the given {@link MachineWord}. */
public record LabelledLayout(Layout places, int machineWord) implements Layout {
  @Override
  public int elementBytes() {
    return places.elementBytes();
  }

  @Override
  public void pack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    places.pack(buffer, origin, position, packed, offset, bytes);
  }

  @Override
  public void unpack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    places.unpack(buffer, origin, position, packed, offset, bytes);
  }
}
