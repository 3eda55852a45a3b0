package org.hawser.internal.codegen.c;

import java.util.Arrays;
import java.util.List;

/** A function between a handle and an integer, which is the same for Fortran as for any use. */
record Conversion(String name, String handleType, boolean givesHandle) {
  static List<Conversion> all() {
    return Arrays.stream(Kind.values())
        .filter(Kind::isHandle)
        .map(kind -> kind.narrowType)
        .distinct()
        .<Conversion>mapMulti((type, all) -> {
          String stem = type.replace("Datatype", "Type");
          all.accept(new Conversion(stem + "_c2f", type, false));
          all.accept(new Conversion(stem + "_f2c", type, true));
          all.accept(new Conversion(stem + "_toint", type, false));
          all.accept(new Conversion(stem + "_fromint", type, true));
        })
        .toList();
  }
}
