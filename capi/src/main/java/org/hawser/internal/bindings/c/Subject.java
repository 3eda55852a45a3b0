package org.hawser.internal.bindings.c;

import org.hawser.internal.error.ErrorHandler;
import org.hawser.internal.error.ErrorScope;
import org.jspecify.annotations.Nullable;

/** What has an error handler, or attributes: a communicator, window, file, session or datatype. */
abstract class Subject {
  final Category category;
  private long handle;
  final ErrorScope errors;
  private @Nullable CAttributes attributes;

  Subject(Category category, ErrorScope errors) {
    this.category = category;
    this.errors = errors;
  }

  final long handle() {
    return handle;
  }

  /** Only while it is being made. */
  final void setHandle(long handle) {
    this.handle = handle;
    errors.setHandle(handle);
  }

  final void setHandler(ErrorHandler handler) {
    if (handler instanceof CErrhandler own) {
      own.checkSuits(category);
    }
    errors.setHandler(handler);
  }

  final synchronized CAttributes attributes() {
    if (attributes == null) {
      attributes = new CAttributes(this);
    }
    return attributes;
  }

  /**
   * Stores a predefined attribute at {@code destination}, and says whether it is set. Returns null
   * for any other key.
   */
  @Nullable Boolean getPredefined(int keyval, long destination, boolean isForFortran) {
    return null;
  }

  /** In some interfaces Fortran has keys of its own. */
  static boolean names(int keyval, int predefined) {
    return predefined != Abi.ABSENT
        && (keyval == predefined || keyval == predefined + Abi.FORTRAN_KEY_OFFSET);
  }
}
