package org.hawser.internal.bindings.c;

import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** What MPI 5's {@code MPI_Abi} calls say. Fortran's types are those of gfortran. */
final class AbiFacts {
  private AbiFacts() {}

  static Hints ofC() {
    return all("8", "aint_size count_size offset_size", new Hints());
  }

  static Hints ofFortran() {
    Hints hints = all("4", "logical_size integer_size real_size", new Hints());
    hints.set("mpi_double_precision_size", "8");
    String kinds =
        "logical1 logical2 logical4 logical8 logical16 integer1 integer2 integer4 integer8 integer16"
            + " real2 real4 real8 real16 complex4 complex8 complex16 complex32 double_complex";
    return all("true", kinds.replaceAll("\\w+", "$0_supported"), hints);
  }

  static boolean writeBooleans(int size, long yes, long no) {
    if (Integer.bitCount(size) != 1 || size < 0 || size > 2 * Long.BYTES) {
      throw new MpiError(ErrorClass.ARG, "no logical has " + size + " bytes");
    }
    Native.ALL.asSlice(Native.nonNull(no, "no"), size).fill((byte) 0);
    Native.ALL
        .asSlice(Native.nonNull(yes, "yes"), size)
        .fill((byte) 0)
        .set(
            ValueLayout.JAVA_BYTE,
            ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? size - 1 : 0,
            (byte) 1);
    return true;
  }

  static MpiError fixed() {
    return new MpiError(ErrorClass.ABI, "Fortran's types are set already, to those of gfortran");
  }

  private static Hints all(String value, String keys, Hints hints) {
    for (String key : keys.split(" ", -1)) {
      hints.set("mpi_" + key, value);
    }
    return hints;
  }
}
