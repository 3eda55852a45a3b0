package org.hawser.internal.bindings.c;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * The arguments that a datatype was made from, in the lists that decoding hands out. A large-count
 * constructor's counts and addresses share a list of their own.
 */
final class Recipe {
  private static final long[] NONE = {};

  private final int combiner;
  private final boolean isWide;
  private long[] integers = NONE;
  private long[] addresses = NONE;
  private long[] largeCounts = NONE;
  private CDatatype[] types = {};
  private @Nullable Function<TypeMap[], TypeMap> builder;

  Recipe(int combiner, boolean isWide) {
    this.combiner = combiner;
    this.isWide = isWide;
  }

  Recipe integers(long... values) {
    integers = joined(integers, values);
    return this;
  }

  Recipe counts(long... values) {
    if (!isWide) {
      return integers(values);
    }
    largeCounts = joined(largeCounts, values);
    return this;
  }

  Recipe addresses(long... values) {
    if (isWide) {
      return counts(values);
    }
    addresses = joined(addresses, values);
    return this;
  }

  /** Makes the datatype, whose map the {@code builder} makes from those of its parts. */
  CDatatype make(Function<TypeMap[], TypeMap> builder, CDatatype... parts) {
    this.builder = builder;
    this.types = parts;
    return CDatatype.derived(rebuild(part -> part.map), this);
  }

  /** The same map with others in place of those of its parts. */
  TypeMap rebuild(Function<CDatatype, TypeMap> replacement) {
    TypeMap[] maps = new TypeMap[types.length];
    for (int i = 0; i < maps.length; i++) {
      maps[i] = replacement.apply(types[i]);
    }
    return requireNonNull(builder).apply(maps);
  }

  List<CDatatype> parts() {
    return List.of(types);
  }

  /** How often a struct has one of its parts. */
  long lengthOfBlock(int index) {
    return (isWide ? largeCounts : integers)[1 + index];
  }

  boolean isPredefined() {
    return combiner == Abi.COMBINER_NAMED
        || combiner == Abi.COMBINER_F90_REAL
        || combiner == Abi.COMBINER_F90_COMPLEX
        || combiner == Abi.COMBINER_F90_INTEGER;
  }

  /** Returns the combiner. Only a large-count call has a place for {@code countCount}. */
  int measure(
      Pointer integerCount, Pointer addressCount, @Nullable Pointer countCount, Pointer typeCount) {
    checkAskable(countCount);
    integerCount.set(integers.length);
    addressCount.set(addresses.length);
    typeCount.set(types.length);
    if (countCount != null) {
      countCount.set(largeCounts.length);
    }
    return combiner;
  }

  void tell(
      long integerRoom,
      long addressRoom,
      long countRoom,
      long typeRoom,
      Pointer toIntegers,
      Pointer toAddresses,
      @Nullable Pointer toCounts,
      Pointer toTypes) {
    checkAskable(toCounts);
    if (combiner == Abi.COMBINER_NAMED) {
      throw new MpiError(ErrorClass.TYPE, "a predefined datatype has no contents");
    } else if (integerRoom < integers.length
        || addressRoom < addresses.length
        || countRoom < largeCounts.length
        || typeRoom < types.length) {
      throw new MpiError(ErrorClass.ARG, "an array is shorter than MPI_Type_get_envelope says");
    }
    write(integers, toIntegers);
    write(addresses, toAddresses);
    if (toCounts != null) {
      write(largeCounts, toCounts);
    }
    for (int i = 0; i < types.length; i++) {
      toTypes.set(i, types[i].newReference());
    }
  }

  private void checkAskable(@Nullable Pointer forLargeCounts) {
    if (isWide && forLargeCounts == null) {
      throw new MpiError(
          ErrorClass.TYPE,
          "the datatype was made with large counts, so it needs this call's _c form");
    }
  }

  private static void write(long[] values, Pointer to) {
    for (int i = 0; i < values.length; i++) {
      to.set(i, values[i]);
    }
  }

  private static long[] joined(long[] first, long[] second) {
    long[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }
}
