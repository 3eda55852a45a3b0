package org.hawser.internal.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.memory.CFunctions;

/** The loaded library, and the one way into it. One thread at a time uses it. */
@SuppressWarnings("restricted") // It asks first whether it may.
public final class Libfabric implements AutoCloseable {
  /** Names another file than the one that the dynamic linker finds. */
  public static final String VARIABLE = "HAWSER_LIBFABRIC";

  private static final String NAME = "libfabric.so.1";
  private static final int RTLD_NOW = 2;
  private static final int ARGUMENTS = 9;

  /** The version of the interface that Hawser is written for, if the library has it. */
  private static final int WANTED_VERSION = 1 << 16 | 18;

  private static final int OLDEST_VERSION = 1 << 16 | 9;
  private static final int LONGEST_CALL_MILLIS = 1_000;

  /** Calls a function of up to nine words. The tenth is for the trampoline. */
  private static final class Downcall {
    static final MethodHandle ANY = link();

    private static MethodHandle link() {
      MemoryLayout[] words = new MemoryLayout[ARGUMENTS + 1];
      Arrays.fill(words, JAVA_LONG);
      return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, words));
    }
  }

  private final long trampoline;
  private final long handle;
  private final int version;
  private final long getrandom = libc("getrandom");
  private final MemorySegment randomWord = Arena.ofAuto().allocate(JAVA_LONG);
  private final AtomicBoolean isInCall = new AtomicBoolean();
  private volatile boolean isAbandoned;

  /**
   * Loads the library, or says why it cannot.
   *
   * @param trampoline in a replica, the function through which a call stays out of the journal;
   *     else 0
   */
  public static Libfabric load(long trampoline) throws FabricException {
    if (!CFunctions.areAllowed()) {
      throw new FabricException("libfabric needs Linux, and java --enable-native-access");
    }
    return new Libfabric(trampoline, Objects.requireNonNullElse(System.getenv(VARIABLE), NAME));
  }

  private Libfabric(long trampoline, String file) throws FabricException {
    this.trampoline = trampoline;
    long dlerror = libc("dlerror");
    try (Arena arena = Arena.ofConfined()) {
      // Debian's brings a library that would else end the process at the JVM's own SIGSEGV.
      long quiet = arena.allocateFrom("IPATH_NO_BACKTRACE").address();
      call(libc("setenv"), quiet, arena.allocateFrom("1").address(), 1);
      handle = call(libc("dlopen"), arena.allocateFrom(file).address(), RTLD_NOW);
    }
    if (handle == 0) {
      long cause = call(dlerror);
      throw new FabricException(
          "cannot load libfabric: " + (cause == 0 ? file : Pointers.string(cause)));
    }
    long asker = function("fi_version");
    version = asker == 0 ? 0 : (int) call(asker);
    if (version < OLDEST_VERSION) {
      close();
      throw new FabricException(file + " is not libfabric 1.9 or later");
    }
  }

  public String version() {
    return (version >>> 16) + "." + (version & 0xFFFF);
  }

  int interfaceVersion() {
    return Math.min(version, WANTED_VERSION);
  }

  static long libc(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name).address();
  }

  long function(String name) {
    return find(handle, name);
  }

  /** Cast the result to the function's own type. */
  long call(long function, long... arguments) {
    long[] a = Arrays.copyOf(arguments, ARGUMENTS);
    return call9(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
  }

  /** Like {@link #call}, and allocates nothing. */
  long call9(
      long function, long a, long b, long c, long d, long e, long f, long g, long h, long i) {
    isInCall.set(true);
    try {
      if (isAbandoned) {
        return -FabricAbi.FI_EAGAIN;
      }
      MemorySegment target = MemorySegment.ofAddress(trampoline == 0 ? function : trampoline);
      return (long) Downcall.ANY.invokeExact(target, a, b, c, d, e, f, g, h, i, function);
    } catch (Throwable t) {
      throw new LinkageError("a C function cannot throw", t);
    } finally {
      isInCall.setRelease(false);
    }
  }

  /** Throws unless the {@code result} of that step says success. */
  void check(long result, String step) throws FabricException {
    if ((int) result < 0) {
      throw new FabricException(step + " failed: " + describe((int) result));
    }
  }

  String describe(int error) {
    long text = call(function("fi_strerror"), -error);
    return text > 0 ? Pointers.string(text) : "error " + -error;
  }

  /** From the kernel, so that two copies of a process share no state. It is never 0. */
  long secret() throws FabricException {
    do {
      if (call9(getrandom, randomWord.address(), Long.BYTES, 0, 0, 0, 0, 0, 0, 0) != Long.BYTES) {
        throw new FabricException("the kernel gives no random numbers");
      }
    } while (randomWord.get(JAVA_LONG, 0) == 0);
    return randomWord.get(JAVA_LONG, 0);
  }

  /**
   * From any thread, as the process ends: every call fails from now on. The library's destructor
   * would otherwise free what a thread is using.
   */
  void abandon() {
    isAbandoned = true;
    for (int millis = 0; millis < LONGEST_CALL_MILLIS && isInCall.get(); millis++) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  boolean isAbandoned() {
    return isAbandoned;
  }

  /** Unloads it, so that an image of the process depends on none of its files and devices. */
  @Override
  public void close() {
    // The preloaded library has a dlclose of its own.
    call(find(0, "dlclose"), handle);
    isAbandoned = true;
  }

  private long find(long library, String name) {
    try (Arena arena = Arena.ofConfined()) {
      return call(libc("dlsym"), library, arena.allocateFrom(name).address());
    }
  }
}
