package org.hawser.internal.pmi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.HashMap;
import java.util.Map;

/**
 * PMIx, which Open MPI's {@code mpirun} and {@code srun --mpi=pmix} offer, through the system's
 * libpmix. On 64-bit systems its structures are:
 *
 * <pre>
 * proc  = | namespace: 256 | rank: 4 |
 * value = | type: 2 | padding: 6 | data: 24 |
 * info  = | key: 512 | flags: 4 | padding: 4 | value |
 * </pre>
 */
@SuppressWarnings("restricted") // It loads a library, and reads what that has allocated.
final class PmixClient implements Pmi {
  private static final int RANK_OFFSET = 256;
  private static final int PROC_BYTES = RANK_OFFSET + Integer.BYTES;
  private static final int DATA_OFFSET = 8;
  private static final int VALUE_BYTES = 32;
  private static final int INFO_VALUE_OFFSET = 520;
  private static final short BOOL = 1;
  private static final short STRING = 3;
  private static final short UINT32 = 14;
  private static final byte GLOBAL_SCOPE = 3;
  private static final int WHOLE_JOB = -2;

  private final SymbolLookup library;
  private final Map<String, CFunction> functions = new HashMap<>();
  private final CFunction free;
  private final MemorySegment self = Arena.global().allocate(PROC_BYTES, Integer.BYTES);
  private int size;

  private PmixClient(SymbolLookup library) throws IOException {
    this.library = library;
    this.free = new CFunction(CFunction.libc(), "free", FunctionDescriptor.ofVoid(ADDRESS));
  }

  static Pmi connect(String libraryName) throws IOException {
    PmixClient client;
    try {
      client = new PmixClient(SymbolLookup.libraryLookup(libraryName, Arena.global()));
    } catch (IllegalArgumentException e) {
      throw new IOException(
          "the launcher offers PMIx, but "
              + libraryName
              + " cannot be loaded; set HAWSER_PMIX_LIBRARY to the path of the launcher's libpmix",
          e);
    }
    client.call("PMIx_Init", client.self, NULL, 0L);
    MemorySegment value = client.fetch(WHOLE_JOB, "pmix.job.size", UINT32);
    client.size = value.get(JAVA_INT, DATA_OFFSET);
    client.free.call(value);
    return client;
  }

  @Override
  public int rank() {
    return self.get(JAVA_INT, RANK_OFFSET);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void put(String key, String text) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment value = arena.allocate(VALUE_BYTES, Long.BYTES);
      value.set(JAVA_SHORT, 0, STRING);
      value.set(ADDRESS, DATA_OFFSET, arena.allocateFrom(text));
      call("PMIx_Put", GLOBAL_SCOPE, arena.allocateFrom(key), value);
    }
  }

  @Override
  public void fence() throws IOException {
    call("PMIx_Commit");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment collect = arena.allocate(INFO_VALUE_OFFSET + VALUE_BYTES, Long.BYTES);
      collect.setString(0, "pmix.collect");
      collect.set(JAVA_SHORT, INFO_VALUE_OFFSET, BOOL);
      collect.set(JAVA_BYTE, INFO_VALUE_OFFSET + DATA_OFFSET, (byte) 1);
      call("PMIx_Fence", NULL, 0L, collect, 1L);
    }
  }

  @Override
  public String get(int owner, String key) throws IOException {
    MemorySegment value = fetch(owner, key, STRING);
    MemorySegment chars = value.get(ADDRESS, DATA_OFFSET);
    String text = chars.equals(NULL) ? "" : chars.reinterpret(Integer.MAX_VALUE).getString(0);
    free.call(chars);
    free.call(value);
    return text;
  }

  @Override
  public void abort(int exitCode) throws IOException {
    call("PMIx_Abort", exitCode, NULL, NULL, 0L);
  }

  @Override
  public void leave() throws IOException {
    call("PMIx_Finalize", NULL, 0L);
  }

  /** The caller frees the value. */
  private MemorySegment fetch(int owner, String key, short type) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment process = arena.allocate(PROC_BYTES, Integer.BYTES).copyFrom(self);
      process.set(JAVA_INT, RANK_OFFSET, owner);
      MemorySegment result = arena.allocate(ADDRESS);
      call("PMIx_Get", process, arena.allocateFrom(key), NULL, 0L, result);
      MemorySegment value = result.get(ADDRESS, 0).reinterpret(VALUE_BYTES);
      if (value.address() == 0 || value.get(JAVA_SHORT, 0) != type) {
        throw new IOException("PMIx has no value of the right type for " + key);
      }
      return value;
    }
  }

  private void call(String name, Object... arguments) throws IOException {
    long status = function(name, arguments).call(arguments);
    if (status != 0) {
      throw new IOException(name + " failed with status " + status);
    }
  }

  /** Links a function on first use. The Java types of the arguments give its signature. */
  private synchronized CFunction function(String name, Object[] arguments) throws IOException {
    CFunction function = functions.get(name);
    if (function == null) {
      MemoryLayout[] layouts = new MemoryLayout[arguments.length];
      for (int i = 0; i < layouts.length; i++) {
        layouts[i] = layoutOf(arguments[i]);
      }
      function = new CFunction(library, name, FunctionDescriptor.of(JAVA_INT, layouts));
      functions.put(name, function);
    }
    return function;
  }

  private static MemoryLayout layoutOf(Object argument) {
    if (argument instanceof Byte) {
      return JAVA_BYTE;
    } else if (argument instanceof Integer) {
      return JAVA_INT;
    }
    return argument instanceof Long ? JAVA_LONG : ADDRESS;
  }
}
