package org.hawser.internal.bindings.c;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** The datatypes of Fortran's kinds, as gfortran selects them. */
final class FortranTypes {
  /** A kind, with the decimal digits and the decimal exponent that it holds. */
  private record Kind(int precision, int range, long real, long complex) {}

  private static final List<Kind> INTEGERS =
      List.of(
          new Kind(0, 2, Abi.INTEGER1, 0),
          new Kind(0, 4, Abi.INTEGER2, 0),
          new Kind(0, 9, Abi.INTEGER4, 0),
          new Kind(0, 18, Abi.INTEGER8, 0),
          new Kind(0, 38, Abi.INTEGER16, 0));

  /** The kind of 18 digits is x86's, and another processor gives the next in its place. */
  private static final List<Kind> FLOATING =
      List.of(
          new Kind(6, 37, Abi.REAL4, Abi.COMPLEX8),
          new Kind(15, 307, Abi.REAL8, Abi.COMPLEX16),
          new Kind(18, 4931, Abi.LONG_DOUBLE, Abi.C_LONG_DOUBLE_COMPLEX),
          new Kind(33, 4931, Abi.REAL16, Abi.COMPLEX32));

  /** Equal arguments must give the same handle. */
  private static final Map<List<Integer>, CDatatype> made = new HashMap<>();

  private FortranTypes() {}

  static CDatatype integer(int range) {
    return make(Abi.COMBINER_F90_INTEGER, select(INTEGERS, Abi.UNDEFINED, range).real, range);
  }

  static CDatatype floating(boolean isComplex, int precision, int range) {
    Kind kind = select(FLOATING, precision, range);
    return isComplex
        ? make(Abi.COMBINER_F90_COMPLEX, kind.complex, precision, range)
        : make(Abi.COMBINER_F90_REAL, kind.real, precision, range);
  }

  static CDatatype ofSize(int typeClass, int size) {
    if (typeClass != Abi.TYPECLASS_REAL
        && typeClass != Abi.TYPECLASS_INTEGER
        && typeClass != Abi.TYPECLASS_COMPLEX) {
      throw new MpiError(ErrorClass.ARG, typeClass + " is not a type class");
    }
    if (typeClass != Abi.TYPECLASS_INTEGER && size == (typeClass == Abi.TYPECLASS_REAL ? 2 : 4)) {
      return CDatatype.of(size == 2 ? Abi.REAL2 : Abi.COMPLEX4); // No compiler selects this kind.
    }
    // From the end, because REAL16 is as large as a long double.
    for (Kind kind : (typeClass == Abi.TYPECLASS_INTEGER ? INTEGERS : FLOATING).reversed()) {
      CDatatype type = CDatatype.of(typeClass == Abi.TYPECLASS_COMPLEX ? kind.complex : kind.real);
      if (type.map.size() == size) {
        return type;
      }
    }
    throw new MpiError(ErrorClass.ARG, "no type of that class has " + size + " bytes");
  }

  private static Kind select(List<Kind> kinds, int precision, int range) {
    for (Kind kind : kinds) {
      boolean isAsked = precision != Abi.UNDEFINED || range != Abi.UNDEFINED;
      if (isAsked && precision <= kind.precision && range <= kind.range) {
        return kind;
      }
    }
    throw new MpiError(
        ErrorClass.ARG, "no kind has the precision " + precision + " and the range " + range);
  }

  private static synchronized CDatatype make(int combiner, long like, long... arguments) {
    List<Integer> key =
        List.of(combiner, (int) arguments[0], (int) arguments[arguments.length - 1]);
    return made.computeIfAbsent(
        key,
        _ ->
            CDatatype.derived(
                CDatatype.of(like).map, new Recipe(combiner, false).integers(arguments)));
  }
}
