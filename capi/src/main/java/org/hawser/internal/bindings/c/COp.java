package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.EnumSet;
import java.util.Set;
import org.hawser.internal.core.comm.CollectiveCall;
import org.hawser.internal.core.comm.Operator;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.UserOp;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.CFunctions;
import org.jspecify.annotations.Nullable;

/** A predefined operation, or a function of the program's. */
record COp(
    @Nullable PredefinedOp predefined, long function, boolean commutes, Style style, long state)
    implements Operator<CBuffer> {
  /** How the function takes its count and its datatype. */
  enum Style {
    NARROW,
    WIDE,

    /** By value, and followed by the state. */
    WITH_STATE
  }

  private static final Handles<COp> HANDLES = new Handles<>(Category.OP);

  private static final long[] PREDEFINED_HANDLES = {
    Abi.SUM,
    Abi.MAX,
    Abi.MIN,
    Abi.PROD,
    Abi.LAND,
    Abi.BAND,
    Abi.LOR,
    Abi.BOR,
    Abi.LXOR,
    Abi.BXOR,
    Abi.MINLOC,
    Abi.MAXLOC,
    Abi.REPLACE,
    Abi.NO_OP
  };

  /** In the order of their handles. */
  private static final COp[] PREDEFINED = {
    of(PredefinedOp.SUM), of(PredefinedOp.MAX), of(PredefinedOp.MIN), of(PredefinedOp.PROD),
    of(PredefinedOp.LAND), of(PredefinedOp.BAND), of(PredefinedOp.LOR), of(PredefinedOp.BOR),
    of(PredefinedOp.LXOR), of(PredefinedOp.BXOR), of(PredefinedOp.MINLOC), of(PredefinedOp.MAXLOC),
    of(PredefinedOp.REPLACE), of(PredefinedOp.NO_OP)
  };

  private static final Set<PredefinedOp> ARITHMETIC =
      EnumSet.of(PredefinedOp.MAX, PredefinedOp.MIN, PredefinedOp.SUM, PredefinedOp.PROD);

  /** Only {@link Equality} takes it. */
  private static final COp EQUAL = of(PredefinedOp.NO_OP);

  /** Enough for any C type. */
  private static final int ALIGNMENT = 64;

  private static COp of(PredefinedOp op) {
    return new COp(op, 0, op.isCommutative(), Style.NARROW, 0);
  }

  static COp of(long function, boolean commutes, Style style) {
    return new COp(null, Native.nonNull(function, "function"), commutes, style, 0);
  }

  static COp withState(long function, boolean commutes, long state) {
    return new COp(null, function, commutes, Style.WITH_STATE, state);
  }

  static COp of(long handle) {
    for (int i = 0; i < PREDEFINED.length; i++) {
      if (PREDEFINED_HANDLES[i] == handle) {
        return PREDEFINED[i];
      }
    }
    return handle == Abi.EQUAL ? EQUAL : HANDLES.get(handle);
  }

  /** The operation's function is a go-between, which takes that of the program last. */
  static void setCallee(long handle, long callee) {
    COp op = HANDLES.get(handle);
    HANDLES.replace(handle, new COp(null, op.function, op.commutes, Style.NARROW, callee));
  }

  static long register(COp op) {
    return HANDLES.add(op);
  }

  static void free(Pointer handle) {
    if (of(handle.get()).predefined != null) {
      throw Category.OP.cannotFree();
    }
    HANDLES.remove(handle.get());
    handle.set(Abi.OP_NULL);
  }

  RequestState reduce(CollectiveCall on, CComm comm, CBuffer data, CBuffer result, int root) {
    return this == EQUAL
        ? Equality.test(on, comm, data, result, root)
        : on.reduce(data.orInPlace(), result, this, root);
  }

  RequestState allReduce(CollectiveCall on, CComm comm, CBuffer data, CBuffer result) {
    return this == EQUAL
        ? Equality.test(on, comm, data, result, comm.communicator.rank())
        : on.allReduce(data.orInPlace(), result, this);
  }

  void reduceLocal(CBuffer in, CBuffer inOut) {
    Overlap.refuse(in, inOut);
    checkDefinedOn(in);
    TypedItems left = in.typed(false);
    TypedItems right = inOut.typed(true);
    if (predefined != null) {
      predefined.reduceLocal(
          left.type(), left.count(), Native.ALL, left.origin(), Native.ALL, right.origin());
    } else {
      call(inOut, left.origin(), right.origin(), left.count());
    }
  }

  @Override
  public ReductionOp on(CBuffer buffer) {
    checkDefinedOn(buffer);
    return predefined != null ? predefined : new Callback(this, buffer);
  }

  /** To the engine, {@code MPI_BYTE} is a number. */
  private void checkDefinedOn(CBuffer buffer) {
    if (buffer.handle() == Abi.BYTE
        && buffer.count() > 0
        && Abi.IS_STRICT != 0
        && ARITHMETIC.contains(predefined)) {
      throw new MpiError(
          ErrorClass.OP, "the operation " + predefined + " is not defined on MPI_BYTE");
    }
  }

  private void call(CBuffer like, long in, long inOut, long count) {
    if (style == Style.WITH_STATE) {
      CFunctions.call(function, in, inOut, count, like.handle(), state);
      return;
    }
    boolean isWide = style == Style.WIDE;
    try (Arena arena = Arena.ofConfined()) {
      Pointer length = new Pointer(arena.allocate(Long.BYTES).address(), isWide ? 8 : 4, "count");
      long type = arena.allocate(ValueLayout.JAVA_LONG).address();
      new Pointer(type, Abi.HANDLE_BYTES, "type").set(like.handle());
      long most = isWide ? count : Integer.MAX_VALUE;
      for (long done = 0; done < count; done += most) {
        long offset = done * like.map().extent();
        length.set(Math.min(most, count - done));
        CFunctions.call(function, in + offset, inOut + offset, length.address(), type, state);
      }
    }
  }

  /** Its operands wait on the heap, since nothing says when a reduction is over with them. */
  private static final class Callback extends UserOp {
    private final COp op;
    private final CBuffer like;

    Callback(COp op, CBuffer like) {
      this.op = op;
      this.like = like;
    }

    @Override
    protected Object allocate(long bytes) {
      return Primitive.LONG.newArray(bytes);
    }

    @Override
    protected boolean takesAddresses() {
      return true;
    }

    @Override
    protected void apply(Object in, Object inOut, long origin, long count) {
      long bytes = Memory.sizeOf(in);
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment left = arena.allocate(bytes, ALIGNMENT);
        MemorySegment right = arena.allocate(bytes, ALIGNMENT);
        Memory.copy(in, 0, left, 0, bytes);
        Memory.copy(inOut, 0, right, 0, bytes);
        op.call(like, left.address() + origin, right.address() + origin, count);
        Memory.copy(right, 0, inOut, 0, bytes);
      }
    }
  }
}
