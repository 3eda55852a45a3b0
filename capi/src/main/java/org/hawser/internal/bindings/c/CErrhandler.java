package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorHandler;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.CFunctions;
import org.jspecify.annotations.Nullable;

/** A function of the program's as an error handler, and the handles of all error handlers. */
final class CErrhandler extends ErrorHandler {
  private static final Handles<CErrhandler> HANDLES = new Handles<>(Category.ERRHANDLER);

  private final Category category;
  private final long function;

  /** If there is one, the function takes its arguments by value, and this after them. */
  private final @Nullable Long state;

  private long handle;

  /** How many copies of the handle the program has yet to free. */
  private int references;

  CErrhandler(Category category, long function, @Nullable Long state) {
    this.category = category;
    this.function = Native.nonNull(function, "function");
    this.state = state;
  }

  static ErrorHandler of(long handle) {
    if (handle == Abi.ERRORS_RETURN) {
      return RETURN;
    } else if (handle == Abi.ERRORS_ARE_FATAL) {
      return FATAL;
    }
    return handle == Abi.ERRORS_ABORT ? ABORT : HANDLES.get(handle);
  }

  /** Stands for an object that a call has yet to make, and that is to have this handler. */
  static @Nullable Subject asSubject(long handle) {
    CErrhandler own = HANDLES.find(handle);
    if (own == null && handle != Abi.ERRORS_RETURN && handle != Abi.ERRORS_ARE_FATAL) {
      return null;
    }
    Category category = own == null ? Category.COMM : own.category;
    Subject subject = new Subject(category, ErrorScope.with(of(handle))) {};
    subject.setHandle(category == Category.SESSION ? Abi.SESSION_NULL : Abi.COMM_NULL);
    return subject;
  }

  static long newReference(ErrorHandler handler) {
    if (handler instanceof CErrhandler own) {
      return own.retain();
    } else if (handler == RETURN) {
      return Abi.ERRORS_RETURN;
    }
    return handler == ABORT ? Abi.ERRORS_ABORT : Abi.ERRORS_ARE_FATAL;
  }

  static void free(Pointer handle) {
    if (of(handle.get()) instanceof CErrhandler own) {
      own.release();
    }
    handle.set(Abi.ERRHANDLER_NULL);
  }

  private synchronized long retain() {
    if (references++ == 0) {
      handle = HANDLES.add(this);
    }
    return handle;
  }

  private synchronized void release() {
    if (--references == 0) {
      HANDLES.remove(handle);
    }
  }

  void checkSuits(Category user) {
    if (category != user) {
      throw new MpiError(
          ErrorClass.ARG, "the error handler is for a " + category.noun + ", not a " + user.noun);
    }
  }

  @Override
  protected int call(long subject, int code) {
    if (state != null) {
      CFunctions.call(function, subject, code, state);
      return code;
    }
    try (Arena arena = Arena.ofConfined()) {
      long handleOfSubject = arena.allocate(ValueLayout.JAVA_LONG).address();
      new Pointer(handleOfSubject, category == Category.FILE ? Long.BYTES : Abi.HANDLE_BYTES, "")
          .set(subject);
      long changeable = arena.allocateFrom(ValueLayout.JAVA_INT, code).address();
      CFunctions.call(function, handleOfSubject, changeable);
      return Native.getInt(changeable);
    }
  }
}
