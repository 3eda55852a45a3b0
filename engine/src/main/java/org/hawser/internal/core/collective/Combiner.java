package org.hawser.internal.core.collective;

import java.util.function.BinaryOperator;
import org.hawser.internal.datatype.BasicType;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.NativeLoops;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.datatype.UserOp;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** A reduction's operation, applied to pieces. */
abstract class Combiner {
  /** Less stays in the first-level cache until it is combined. */
  private static final int SMALLEST_ON_ARRIVAL_BYTES = 8 << 10;

  /** The arrays in which operands combine fastest. */
  final Primitive kind;

  /** A vector may be cut at multiples of this many bytes; 0 if it must stay whole. */
  final long unit;

  /** Whether no order of the operands could give another result. */
  final boolean isExact;

  private Combiner(Primitive kind, long unit, boolean isExact) {
    this.isExact = isExact;
    this.kind = kind;
    this.unit = unit;
  }

  /** Checks that a collective may apply {@code op} to {@code type}. */
  static Combiner of(Workspace workspace, TypeMap type, ReductionOp op) {
    if (op == PredefinedOp.REPLACE || op == PredefinedOp.NO_OP) {
      throw new MpiError(
          ErrorClass.OP, "the operation " + op + " is for one-sided communication only");
    }
    op.check(type);
    Primitive primitive = type.primitive();
    Primitive kind = primitive == null ? Primitive.BYTE : primitive;
    BasicType basic = type.basic();
    if (op instanceof PredefinedOp) {
      TypeMap element = basic == null ? Types.BYTE : type.element();
      return new OfSpans(workspace, element, op, kind, element.size());
    }
    return new OfSpans(workspace, type, op, kind, 0);
  }

  static Combiner of(Workspace workspace, BinaryOperator<ObjectPiece> op) {
    return new OfObjectPieces(workspace, op);
  }

  abstract void combine(Piece left, Piece right, Piece out);

  /** Whether {@link #of} is known to give its like for these. */
  boolean isFor(TypeMap type, ReductionOp op) {
    return false;
  }

  /**
   * A receive that leaves in {@code out} the message combined with {@code own}. Null if the message
   * must arrive whole first.
   */
  @Nullable Span onArrival(Piece own, boolean isMessageLeft, Piece out) {
    return null;
  }

  /** The {@link NativeLoops} number of what it does. */
  int nativeLoop() {
    return NativeLoops.NONE;
  }

  private static final class OfSpans extends Combiner {
    private final Workspace workspace;
    private final TypeMap type;
    private final ReductionOp op;

    OfSpans(Workspace workspace, TypeMap type, ReductionOp op, Primitive kind, long unit) {
      BasicType basic = type.basic();
      super(
          kind, unit, op instanceof PredefinedOp known && basic != null && known.isExactOn(basic));
      this.workspace = workspace;
      this.type = type;
      this.op = op;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A quick test that may miss.
    boolean isFor(TypeMap otherType, ReductionOp otherOp) {
      return type == otherType && op == otherOp;
    }

    @Override
    void combine(Piece left, Piece right, Piece out) {
      Span result = (Span) out;
      if (result.bytes == 0) {
        return;
      }
      Span a = packed((Span) left);
      Span b = packed((Span) right);
      Span c = result.isContiguous() ? result : borrow(result.bytes);
      long count = result.bytes / type.size();
      int holds = op instanceof PredefinedOp ? 0 : workspace.engine.beforeCallback();
      try {
        op.combine(type, count, a.memory, a.origin, b.memory, b.origin, c.memory, c.origin);
      } finally {
        workspace.engine.afterCallback(holds);
      }
      if (!c.equals(out)) {
        out.copyFrom(c);
      }
      giveBack(a, left);
      giveBack(b, right);
      giveBack(c, out);
    }

    /** A link's pieces may end after any 8 bytes. */
    @Override
    @Nullable Span onArrival(Piece own, boolean isMessageLeft, Piece out) {
      Span result = (Span) out;
      if (op instanceof PredefinedOp predefined
          && result.bytes >= SMALLEST_ON_ARRIVAL_BYTES
          && Long.BYTES % unit == 0
          && result.isContiguous()
          && ((Span) own).isContiguous()) {
        Layout layout = new CombiningLayout(predefined, type, (Span) own, isMessageLeft);
        return new Span(result.memory, result.origin, layout, result.bytes);
      }
      return null;
    }

    @Override
    int nativeLoop() {
      return op instanceof PredefinedOp predefined
          ? NativeLoops.numberOf(predefined, type)
          : NativeLoops.NONE;
    }

    private Span packed(Span operand) {
      if (operand.isContiguous()) {
        return operand;
      }
      Span copy = borrow(operand.bytes);
      copy.copyFrom(operand);
      return copy;
    }

    private Span borrow(long bytes) {
      return new Span(workspace.take(kind, bytes), 0, Layout.CONTIGUOUS, bytes);
    }

    private void giveBack(Span used, Piece original) {
      if (!used.equals(original)) {
        workspace.give(used.memory);
      }
    }
  }

  private static final class OfObjectPieces extends Combiner {
    private final Workspace workspace;
    private final BinaryOperator<ObjectPiece> op;

    OfObjectPieces(Workspace workspace, BinaryOperator<ObjectPiece> op) {
      super(Primitive.BYTE, 0, false);
      this.workspace = workspace;
      this.op = op;
    }

    @Override
    void combine(Piece left, Piece right, Piece out) {
      int holds = workspace.engine.beforeCallback();
      try {
        out.copyFrom(op.apply((ObjectPiece) left, (ObjectPiece) right));
      } catch (RuntimeException e) {
        throw UserOp.failure(e);
      } finally {
        workspace.engine.afterCallback(holds);
      }
    }
  }
}
