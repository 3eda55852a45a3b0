package org.hawser.internal.datatype;

import org.hawser.internal.datatype.Converter.Place;

/**
 * MPI's portable representation: big-endian, without padding. Java's primitives keep their sizes in
 * it. The caller has checked the bounds on both sides, and a value that overflows is an error.
 */
public final class External32 {
  public static final Representation REPRESENTATION =
      new Representation(MachineWord.ofExternal32(), true);

  private External32() {}

  /** The bytes that {@code count} items take. */
  public static long size(TypeMap type, long count) {
    return type.as(REPRESENTATION).packedSize(count);
  }

  /** Writes {@code count} items at {@code origin} to {@code packed} at {@code offset}. */
  public static void pack(
      Object buffer, long origin, long count, TypeMap type, Object packed, long offset) {
    Place items = new Place(buffer, origin, type.layout(), type.packedSize(count));
    Converter.run(type, items, REPRESENTATION, Place.packed(packed, offset, size(type, count)))
        .check("this rank", "external32");
  }

  /** The reverse of {@link #pack}. */
  public static void unpack(
      Object buffer, long origin, long count, TypeMap type, Object packed, long offset) {
    Place items = new Place(buffer, origin, type.layout(), type.packedSize(count));
    Place external = Place.packed(packed, offset, size(type, count));
    Converter.run(type.as(REPRESENTATION), external, type.representation(), items)
        .check("external32", "this rank");
  }
}
