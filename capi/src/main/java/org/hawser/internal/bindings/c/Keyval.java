package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.CFunctions;
import org.jspecify.annotations.Nullable;

/** An attribute key with its callbacks. It lasts until it is freed and no attribute has it. */
final class Keyval {
  private static final Handles<Keyval> HANDLES = new Handles<>(Category.KEYVAL);

  private final Category category;
  private final long onCopy;
  private final long onDelete;
  private final long state;
  private int handle;
  private boolean isFreed;
  private int attributes;

  /** MPICH's Fortran library calls a Fortran program's callbacks through these. */
  private long copyProxy;

  private long deleteProxy;

  private Keyval(Category category, long onCopy, long onDelete, long state) {
    this.category = category;
    this.onCopy = onCopy;
    this.onDelete = onDelete;
    this.state = state;
  }

  static int create(Category category, long onCopy, long onDelete, long state) {
    Keyval key = new Keyval(category, onCopy, onDelete, state);
    key.handle = HANDLES.add(key);
    return key.handle;
  }

  static Keyval of(Category category, int handle) {
    Keyval key = HANDLES.get(handle);
    if (key.category != category) {
      throw new MpiError(
          ErrorClass.KEYVAL, "the key is for a " + key.category.noun + ", not a " + category.noun);
    }
    return key;
  }

  static void free(Category category, Pointer handle) {
    of(category, handle.getInt()).free();
    handle.set(Abi.KEYVAL_INVALID);
  }

  static void setProxies(int handle, long copyProxy, long deleteProxy) {
    Keyval key = HANDLES.get(handle);
    key.copyProxy = copyProxy;
    key.deleteProxy = deleteProxy;
  }

  private synchronized void free() {
    isFreed = true;
    countAttributes(0);
  }

  synchronized void countAttributes(int change) {
    attributes += change;
    if (isFreed && attributes == 0) {
      HANDLES.remove(handle);
    }
  }

  int handle() {
    return handle;
  }

  /** The value for a duplicate of {@code owner}, or null if that is to have none. */
  @Nullable Long copy(Subject owner, long value, int form) {
    if (onCopy == 0) {
      return null;
    } else if (onCopy == Abi.DUP_MARKER) {
      return value;
    }
    try (Arena arena = Arena.ofConfined()) {
      long copy = arena.allocate(ValueLayout.JAVA_LONG).address();
      long keeps = arena.allocate(ValueLayout.JAVA_INT).address();
      CodedError.checkCallback(
          copyProxy == 0
              ? CFunctions.call(onCopy, owner.handle(), handle, state, value, copy, keeps)
              : CFunctions.call(
                  copyProxy, onCopy, owner.handle(), handle, state, form, value, copy, keeps),
          "copy function");
      return Native.getInt(keeps) == 0 ? null : Native.getLong(copy);
    }
  }

  void delete(Subject owner, long value, int form) {
    if (onDelete != 0) {
      CodedError.checkCallback(
          deleteProxy == 0
              ? CFunctions.call(onDelete, owner.handle(), handle, value, state)
              : CFunctions.call(deleteProxy, onDelete, owner.handle(), handle, form, value, state),
          "delete function");
    }
  }
}
