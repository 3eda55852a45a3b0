package org.hawser.internal.bindings.c;

import java.util.Arrays;
import org.hawser.internal.datatype.ArrayTypes;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** Makes each derived datatype together with its recipe. */
final class Constructors {
  private Constructors() {}

  static CDatatype contiguous(boolean wide, long count, CDatatype old) {
    return new Recipe(Abi.COMBINER_CONTIGUOUS, wide)
        .counts(count)
        .make(maps -> Types.contiguous(count, maps[0]), old);
  }

  static CDatatype vector(boolean wide, long count, long length, long stride, CDatatype old) {
    return new Recipe(Abi.COMBINER_VECTOR, wide)
        .counts(count, length, stride)
        .make(maps -> Types.vector(count, length, stride, maps[0]), old);
  }

  static CDatatype hvector(boolean wide, long count, long length, long stride, CDatatype old) {
    return new Recipe(Abi.COMBINER_HVECTOR, wide)
        .counts(count, length)
        .addresses(stride)
        .make(maps -> Types.hvector(count, length, stride, maps[0]), old);
  }

  static CDatatype indexed(boolean wide, long[] lengths, long[] places, CDatatype old) {
    return listing(Abi.COMBINER_INDEXED, wide, lengths)
        .counts(places)
        .make(maps -> Types.indexed(lengths, places, maps[0]), old);
  }

  static CDatatype hindexed(boolean wide, long[] lengths, long[] places, CDatatype old) {
    return listing(Abi.COMBINER_HINDEXED, wide, lengths)
        .addresses(places)
        .make(maps -> Types.hindexed(lengths, places, maps[0]), old);
  }

  static CDatatype indexedBlock(boolean wide, long length, long[] places, CDatatype old) {
    Recipe recipe = new Recipe(Abi.COMBINER_INDEXED_BLOCK, wide).counts(places.length, length);
    return recipe
        .counts(places)
        .make(maps -> Types.indexed(copies(length, places.length), places, maps[0]), old);
  }

  static CDatatype hindexedBlock(boolean wide, long length, long[] places, CDatatype old) {
    Recipe recipe = new Recipe(Abi.COMBINER_HINDEXED_BLOCK, wide).counts(places.length, length);
    return recipe
        .addresses(places)
        .make(maps -> Types.hindexed(copies(length, places.length), places, maps[0]), old);
  }

  static CDatatype struct(boolean wide, long[] lengths, long[] places, Pointer handles) {
    CDatatype[] members = new CDatatype[lengths.length];
    for (int i = 0; i < members.length; i++) {
      members[i] = CDatatype.of(handles.get(i));
    }
    return listing(Abi.COMBINER_STRUCT, wide, lengths)
        .addresses(places)
        .make(maps -> Types.struct(lengths, places, maps), members);
  }

  static CDatatype resized(boolean wide, CDatatype old, long lowerBound, long extent) {
    return new Recipe(Abi.COMBINER_RESIZED, wide)
        .addresses(lowerBound, extent)
        .make(maps -> Types.resized(maps[0], lowerBound, extent), old);
  }

  static CDatatype subarray(
      boolean wide,
      int dimensions,
      Pointer sizes,
      Pointer subsizes,
      Pointer starts,
      int order,
      CDatatype old) {
    long[] whole = sizes.longs(dimensions);
    long[] part = subsizes.longs(dimensions);
    long[] from = starts.longs(dimensions);
    Recipe recipe = new Recipe(Abi.COMBINER_SUBARRAY, wide).integers(dimensions);
    return recipe
        .counts(whole)
        .counts(part)
        .counts(from)
        .integers(order)
        .make(maps -> ArrayTypes.subarray(whole, part, from, isRowMajor(order), maps[0]), old);
  }

  static CDatatype darray(
      boolean wide,
      int ranks,
      int rank,
      int dimensions,
      Pointer sizes,
      Pointer distributions,
      Pointer arguments,
      Pointer grid,
      int order,
      CDatatype old) {
    long[] whole = sizes.longs(dimensions);
    long[] kinds = distributions.longs(dimensions);
    long[] given = arguments.longs(dimensions);
    long[] shape = grid.longs(dimensions);
    long[] blocks = new long[dimensions];
    for (int i = 0; i < dimensions; i++) {
      blocks[i] = blockLength((int) kinds[i], given[i], whole[i], shape[i]);
    }
    Recipe recipe = new Recipe(Abi.COMBINER_DARRAY, wide).integers(ranks, rank, dimensions);
    recipe.counts(whole).integers(kinds).integers(given).integers(shape);
    return recipe
        .integers(order)
        .make(
            maps -> ArrayTypes.share(ranks, rank, whole, blocks, shape, isRowMajor(order), maps[0]),
            old);
  }

  /** Every distribution is a cyclic one, with blocks of some length. */
  private static long blockLength(int distribution, long given, long size, long ranks) {
    boolean isDefault = given == Abi.DISTRIBUTE_DFLT_DARG;
    long even = Math.max(1, Math.ceilDiv(size, Math.max(ranks, 1)));
    if (distribution == Abi.DISTRIBUTE_CYCLIC) {
      return isDefault ? 1 : given;
    } else if (distribution == Abi.DISTRIBUTE_BLOCK && (isDefault || given >= even)) {
      return isDefault ? even : given;
    } else if (distribution == Abi.DISTRIBUTE_NONE) {
      return Math.max(1, size);
    }
    throw new MpiError(
        ErrorClass.ARG,
        distribution == Abi.DISTRIBUTE_BLOCK
            ? ranks + " blocks of " + given + " do not cover a dimension of " + size
            : distribution + " is not a distribution");
  }

  private static boolean isRowMajor(int order) {
    if (order != Abi.ORDER_C && order != Abi.ORDER_FORTRAN) {
      throw new MpiError(ErrorClass.ARG, order + " is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN");
    }
    return order == Abi.ORDER_C;
  }

  private static Recipe listing(int combiner, boolean wide, long[] lengths) {
    return new Recipe(combiner, wide).counts(lengths.length).counts(lengths);
  }

  private static long[] copies(long value, int count) {
    long[] copies = new long[count];
    Arrays.fill(copies, value);
    return copies;
  }
}
