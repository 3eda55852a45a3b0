package mpi;

import org.hawser.internal.collective.Piece;
import org.jspecify.annotations.Nullable;

/** The buffer of a v or w form, whose blocks each have their own count and place. */
final class VaryingRegion extends Region {
  private final int[] counts;
  private final int[] displacements;
  private final boolean hasTypes;
  private final Datatype @Nullable [] types;

  /** The v form, whose displacements count extents. */
  VaryingRegion(
      @Nullable Object buffer, int offset, int[] counts, int[] displacements, Datatype type) {
    super(buffer, offset, 0, type);
    this.counts = counts;
    this.displacements = displacements;
    this.hasTypes = false;
    this.types = null;
  }

  /** The w form, whose displacements count bytes. */
  VaryingRegion(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types) {
    super(buffer, 0, 0, MPI.BYTE);
    this.counts = counts;
    this.displacements = displacements;
    this.hasTypes = true;
    this.types = types;
  }

  static Region of(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type) {
    return new VaryingRegion(buffer, 0, counts, displacements, type);
  }

  @Override
  boolean isRegular() {
    return false;
  }

  @Override
  void checkBlocks(int blocks) {
    requireOneEach("counts", counts, blocks);
    requireOneEach("displacements", displacements, blocks);
    if (hasTypes) {
      requireOneEach("datatypes", types, blocks);
    }
  }

  @Override
  Piece block(int index, boolean isWritten) {
    return types == null
        ? block(extents(displacements[index], type), counts[index], type, isWritten)
        : block(displacements[index], counts[index], types[index], isWritten);
  }
}
