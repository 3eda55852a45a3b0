package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of one object, oldest first. Unlike Java's they have callbacks, which may call
 * MPI, so no lock is held while one runs.
 */
final class CAttributes {
  /** The form of a value from C. Fortran's values are integers, of the next form or of a word. */
  static final int POINTER = 0;

  private static final int DEFAULT_INTEGER = 3;

  /** A value that Fortran has set lies at {@code cell}, since C gets a pointer to it. */
  private record Attribute(Keyval key, long value, int form, @Nullable MemorySegment cell) {}

  private final Subject owner;
  private final List<Attribute> all = new CopyOnWriteArrayList<>();

  CAttributes(Subject owner) {
    this.owner = owner;
  }

  static void set(Subject owner, int keyval, long value, int form) {
    Keyval key = Keyval.of(owner.category, keyval);
    CAttributes attributes = owner.attributes();
    key.countAttributes(1); // The old value may be all that keeps the key.
    try {
      attributes.remove(attributes.find(keyval));
      attributes.add(key, value, form);
    } finally {
      key.countAttributes(-1);
    }
  }

  static boolean get(Subject owner, int keyval, long destination, int form) {
    Native.nonNull(destination, "value");
    Boolean isPredefinedSet = owner.getPredefined(keyval, destination, form != POINTER);
    if (isPredefinedSet != null) {
      return isPredefinedSet;
    }
    Attribute found = owner.attributes().findChecked(keyval);
    if (found != null) {
      MemorySegment cell = form == POINTER ? found.cell : null;
      Native.setLong(destination, cell == null ? found.value : cell.address());
    }
    return found != null;
  }

  static void delete(Subject owner, int keyval) {
    owner.attributes().remove(owner.attributes().findChecked(keyval));
  }

  void copyTo(CAttributes other) {
    for (Attribute attribute : all) {
      Long copy = attribute.key.copy(owner, attribute.value, attribute.form);
      if (copy != null) {
        other.add(attribute.key, copy, attribute.form);
      }
    }
  }

  /** The newest first, as the standard asks of {@code MPI_COMM_SELF}. */
  void deleteAll() {
    while (!all.isEmpty()) {
      remove(all.getLast());
    }
  }

  private void add(Keyval key, long value, int form) {
    MemorySegment cell = null;
    if (form == DEFAULT_INTEGER) {
      cell = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_INT, (int) value);
    } else if (form != POINTER) {
      cell = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, value);
    }
    all.add(new Attribute(key, value, form, cell));
    key.countAttributes(1);
  }

  private void remove(@Nullable Attribute attribute) {
    if (attribute != null) {
      attribute.key.delete(owner, attribute.value, attribute.form);
      if (all.removeIf(other -> other == attribute)) {
        attribute.key.countAttributes(-1);
      }
    }
  }

  private @Nullable Attribute findChecked(int keyval) {
    Attribute found = find(keyval);
    if (found == null) {
      Keyval _ = Keyval.of(owner.category, keyval);
    }
    return found;
  }

  private @Nullable Attribute find(int keyval) {
    for (Attribute attribute : all) {
      if (attribute.key.handle() == keyval) {
        return attribute;
      }
    }
    return null;
  }
}
