package org.hawser.mpi;

import java.lang.reflect.ParameterizedType;
import org.hawser.internal.values.Expected;
import org.jspecify.annotations.Nullable;

/**
 * A type with its type arguments, which Java would otherwise forget. A receiver that names it
 * refuses a list with other elements, say, before it builds any.
 *
 * {@snippet class=Snippets region=type-of}
 *
 * @param <T> the type
 */
public abstract class TypeOf<T extends @Nullable Object> {
  final Expected expected;

  /** For an anonymous class. */
  protected TypeOf() {
    if (!(getClass().getGenericSuperclass() instanceof ParameterizedType named)
        || !named.getRawType().equals(TypeOf.class)) {
      throw new IllegalArgumentException(
          "write it with its type, as in new TypeOf<List<String>>() {}");
    }
    expected = Expected.of(named.getActualTypeArguments()[0]);
  }
}
