package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.hawser.internal.datatype.NativeLoops;
import org.hawser.internal.recording.Calls;

/** Where C enters Java. There is one upcall for all functions, since each takes time to make. */
@SuppressWarnings("restricted") // The library starts the JVM with native access.
final class Entry {
  private Entry() {}

  /** The library calls this through JNI, once. Returns the address of {@link #dispatch}. */
  static long open(long abi, long flushOutput, long combine, long copyHeapOnFork)
      throws ReflectiveOperationException {
    Native.abi = abi;
    Native.flushOutput = flushOutput;
    Native.copyHeapOnFork = copyHeapOnFork;
    NativeLoops.install(combine);
    MethodType type = MethodType.methodType(int.class, int.class, long.class);
    Class<?> entry = System.getenv(Calls.VARIABLE) == null ? Entry.class : TimedEntry.class;
    MethodHandle dispatch = MethodHandles.lookup().findStatic(entry, "dispatch", type);
    FunctionDescriptor inC =
        FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG);
    return Linker.nativeLinker().upcallStub(dispatch, inC, Arena.global()).address();
  }

  /** Whatever escaped from here would crash the JVM. */
  static int dispatch(int id, long arguments) {
    try {
      Dispatch.call(id, arguments);
      return Abi.SUCCESS;
    } catch (Throwable thrown) {
      try {
        return Errors.handle(thrown, id, arguments);
      } catch (Throwable another) {
        another.printStackTrace();
        Runtime.getRuntime().halt(1);
        return Abi.ERR_INTERN;
      }
    }
  }
}
