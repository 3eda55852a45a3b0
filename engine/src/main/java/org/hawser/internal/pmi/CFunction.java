package org.hawser.internal.pmi;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** A function of a C library, for calls that are too rare to need a handle's exact typing. */
final class CFunction {
  private final MethodHandle handle;

  @SuppressWarnings("restricted") // Neither PMI can be reached without C.
  CFunction(
      SymbolLookup library, String name, FunctionDescriptor signature, Linker.Option... options)
      throws IOException {
    if (library.find(name).isEmpty()) {
      throw new IOException("the native library has no function " + name);
    }
    handle = Linker.nativeLinker().downcallHandle(library.findOrThrow(name), signature, options);
  }

  static SymbolLookup libc() {
    return Linker.nativeLinker().defaultLookup();
  }

  /** Returns the function's integer, or 0 if it has none. */
  long call(Object... arguments) {
    try {
      return handle.invokeWithArguments(arguments) instanceof Number result
          ? result.longValue()
          : 0;
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException("C throws no checked exception", e);
    }
  }
}
