package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.comm.SpecialRanks;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Setting;
import org.hawser.internal.core.window.Flavor;
import org.hawser.internal.core.window.Target;
import org.hawser.internal.core.window.WindowHandle;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.MirroredHeap;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** A window behind its handle. */
final class CWin extends Subject {
  private static final Handles<CWin> HANDLES = new Handles<>(Category.WIN);

  final WindowHandle core;
  private final Flavor flavor;
  private final long base;

  /** The size, and after it as integers the unit, the flavor and the model: for attributes. */
  private final MemorySegment values;

  private final @Nullable SharedWindow shared;

  private CWin(SharingGroup members, Flavor flavor, long base, long bytes, long unit, Hints hints) {
    this(members, flavor, base, bytes, unit, hints, null);
  }

  private CWin(
      SharingGroup members,
      Flavor flavor,
      long base,
      long bytes,
      long unit,
      Hints hints,
      @Nullable SharedWindow shared) {
    super(Category.WIN, ErrorScope.fatal());
    this.shared = shared;
    this.flavor = flavor;
    this.base = base;
    MemorySegment memory = Native.ALL.asSlice(base, Math.max(bytes, 0));
    this.core =
        new WindowHandle(
            members, flavor, memory, bytes, unit, hints, shared == null ? null : shared.parts());
    this.values = Arena.ofAuto().allocate(3 * Long.BYTES, Long.BYTES);
    Native.setLong(values.address(), bytes);
    new Pointer(values.address() + Long.BYTES, Integer.BYTES, "")
        .setAll(new int[] {(int) unit, codeOf(flavor), Abi.WIN_UNIFIED}, 3);
  }

  static @Nullable CWin find(long handle) {
    return HANDLES.find(handle);
  }

  static CWin of(long handle) {
    return HANDLES.get(handle);
  }

  static CWin create(long base, long bytes, long unit, Hints hints, CComm comm) {
    long start =
        bytes > 0 ? CBuffer.of(base, bytes, Abi.BYTE).typed(true).origin() : Math.max(base, 0);
    return register(
        new CWin(new SharingGroup(comm.communicator), Flavor.CREATED, start, bytes, unit, hints));
  }

  static CWin createDynamic(Hints hints, CComm comm) {
    return register(new CWin(new SharingGroup(comm.communicator), Flavor.DYNAMIC, 0, 0, 1, hints));
  }

  static CWin allocate(long bytes, long unit, Hints hints, CComm comm, long destination) {
    Native.nonNull(destination, "base");
    long base = CMemory.allocate(Math.max(bytes, 0));
    try {
      CWin win =
          new CWin(new SharingGroup(comm.communicator), Flavor.ALLOCATED, base, bytes, unit, hints);
      Native.setLong(destination, base);
      return register(win);
    } catch (MpiError e) {
      CMemory.free(base);
      throw e;
    }
  }

  static CWin allocateShared(long bytes, long unit, Hints hints, CComm comm, long destination) {
    Native.nonNull(destination, "base");
    SharingGroup members = new SharingGroup(comm.communicator);
    SharedWindow memory = new SharedWindow(members, bytes, unit);
    CWin win =
        new CWin(members, Flavor.SHARED, memory.baseOf(members.rank()), bytes, unit, hints, memory);
    Native.setLong(destination, win.base);
    return register(win);
  }

  private static CWin register(CWin win) {
    win.setHandle(HANDLES.add(win));
    return win;
  }

  static void free(Pointer handle) {
    CWin win = of(handle.get());
    win.attributes().deleteAll();
    win.synchronizing().window().free();
    if (win.shared != null) {
      win.shared.close();
    } else if (win.flavor == Flavor.ALLOCATED) {
      CMemory.free(win.base);
    }
    HANDLES.remove(win.handle());
    handle.set(Abi.WIN_NULL);
  }

  static Target target(int rank, long displacement, long count, CDatatype type) {
    return new Target(rank, displacement, count, type.committed());
  }

  /** For the calls that open or close an epoch. */
  WindowHandle synchronizing() {
    Shortcuts.beforeSynchronization();
    return core;
  }

  /** Of a window that was not made to be shared, a rank reaches only its own part. */
  void describeShared(int rank, Pointer size, Pointer unit, long destination) {
    int own = core.group().rankOf(Session.current().engine().rank());
    if (shared != null) {
      shared.describe(
          rank, "true".equals(core.hints().get("alloc_shared_noncontig")), size, unit, destination);
    } else if (flavor == Flavor.DYNAMIC) {
      throw new MpiError(ErrorClass.RMA_FLAVOR, "a dynamic window has no memory to share");
    } else if (rank != SpecialRanks.PROC_NULL && (rank < 0 || rank >= core.group().size())) {
      throw new MpiError(ErrorClass.RANK, "the window has no rank " + rank);
    } else {
      boolean isOwn = own == (rank == SpecialRanks.PROC_NULL ? 0 : rank);
      Native.setLong(Native.nonNull(destination, "base"), isOwn ? base : 0);
      size.set(isOwn ? Native.getLong(values.address()) : 0);
      unit.set(integer(0, true));
    }
  }

  void attach(long address, long bytes) {
    long _ = CBuffer.of(address, Math.max(bytes, 0), Abi.BYTE).bytes();
    Engine engine = Session.current().engine();
    if (bytes > 0 && engine.read(Setting.REPLICAS) > 1 && !MirroredHeap.holds(address)) {
      throw engine.refuse(
          new MpiError(
              ErrorClass.RMA_ATTACH,
              "a rank with replicas can attach only memory from MPI_Alloc_mem, since any other has"
                  + " different addresses on its replicas"));
    }
    core.window().attach(address, Native.ALL, address, bytes);
  }

  @Override
  @Nullable Boolean getPredefined(int keyval, long destination, boolean isForFortran) {
    long pointer = values.address();
    long value;
    if (names(keyval, Abi.WIN_BASE)) {
      value = base;
    } else if (names(keyval, Abi.WIN_SIZE)) {
      value = isForFortran ? Native.getLong(pointer) : pointer;
    } else if (names(keyval, Abi.WIN_DISP_UNIT)) {
      value = integer(0, isForFortran);
    } else if (names(keyval, Abi.WIN_CREATE_FLAVOR)) {
      value = integer(1, isForFortran);
    } else if (names(keyval, Abi.WIN_MODEL)) {
      value = integer(2, isForFortran);
    } else {
      return null;
    }
    Native.setLong(destination, value);
    return true;
  }

  private long integer(int index, boolean isForFortran) {
    long pointer = values.address() + Long.BYTES + (long) index * Integer.BYTES;
    return isForFortran ? Native.getInt(pointer) : pointer;
  }

  private static int codeOf(Flavor flavor) {
    return switch (flavor) {
      case CREATED -> Abi.WIN_FLAVOR_CREATE;
      case ALLOCATED -> Abi.WIN_FLAVOR_ALLOCATE;
      case DYNAMIC -> Abi.WIN_FLAVOR_DYNAMIC;
      case SHARED -> Abi.WIN_FLAVOR_SHARED;
    };
  }
}
