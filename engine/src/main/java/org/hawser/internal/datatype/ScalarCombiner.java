package org.hawser.internal.datatype;

import static java.util.Objects.requireNonNull;

import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Brings operands into the shape that {@link ScalarLoops} needs: three arrays of the element's type
 * with one index. Segments, and arrays at unlike offsets, pass through small arrays that stay in
 * the first-level cache.
 */
final class ScalarCombiner {
  private static final int STAGE_BYTES = 4096;

  /** A single value is combined sooner than the C library's loops are linked. */
  private static final int SMALLEST_NATIVE_BYTES = 32;

  private static final ThreadLocal<@Nullable Map<Primitive, Stage>> STAGES = new ThreadLocal<>();

  private record Stage(Object left, Object right) {}

  private ScalarCombiner() {}

  static void combine(
      PredefinedOp op,
      TypeMap element,
      Object left,
      long leftAt,
      Object right,
      long rightAt,
      Object out,
      long outAt,
      long bytes) {
    if (!(element instanceof Scalar scalar) || scalar.isSoftFloat() || scalar.isWideInteger()) {
      combineBytes(op, element, left, leftAt, right, rightAt, out, outAt, bytes);
      return;
    }
    int nativeLoop =
        bytes < SMALLEST_NATIVE_BYTES ? NativeLoops.NONE : NativeLoops.numberOf(op, scalar);
    if (nativeLoop != NativeLoops.NONE) {
      NativeLoops.combine(
          nativeLoop,
          Memory.segmentOf(left).asSlice(leftAt, bytes),
          Memory.segmentOf(right).asSlice(rightAt, bytes),
          Memory.segmentOf(out).asSlice(outAt, bytes));
      return;
    }
    Primitive primitive = requireNonNull(scalar.primitive());
    ByteOrder order = scalar.representation().order();
    int shift = primitive.shift;
    boolean isOutInShape =
        order.equals(ByteOrder.nativeOrder())
            && (outAt & (primitive.size() - 1)) == 0
            && Primitive.ofArray(out) == primitive;
    boolean isLeftInShape = isOutInShape && leftAt == outAt && left.getClass() == out.getClass();
    boolean isRightInShape = isOutInShape && rightAt == outAt && right.getClass() == out.getClass();
    if (isLeftInShape && isRightInShape) {
      int from = Math.toIntExact(outAt >> shift);
      loop(op, scalar, left, right, out, from, Math.toIntExact((outAt + bytes) >> shift));
      return;
    } else if ((isLeftInShape || isRightInShape) && !left.equals(out) && !right.equals(out)) {
      // The result's own room serves as the other operand's stage.
      for (long done = 0; done < bytes; done += STAGE_BYTES) {
        long length = Math.min(STAGE_BYTES, bytes - done);
        long at = outAt + done;
        Memory.copy(
            isLeftInShape ? right : left,
            (isLeftInShape ? rightAt : leftAt) + done,
            out,
            at,
            length);
        int from = Math.toIntExact(at >> shift);
        int to = Math.toIntExact((at + length) >> shift);
        loop(op, scalar, isLeftInShape ? left : out, isLeftInShape ? out : right, out, from, to);
      }
      return;
    }
    Stage stage = stageFor(primitive);
    Object a = Memory.inOrder(stage.left, scalar.width, order);
    Object b = Memory.inOrder(stage.right, scalar.width, order);
    for (long done = 0; done < bytes; done += STAGE_BYTES) {
      int length = (int) Math.min(STAGE_BYTES, bytes - done);
      Memory.copy(left, leftAt + done, a, 0, length);
      Memory.copy(right, rightAt + done, b, 0, length);
      loop(op, scalar, stage.left, stage.right, stage.right, 0, length >> shift);
      Memory.copy(b, 0, out, outAt + done, length);
    }
  }

  private static void loop(
      PredefinedOp op, Scalar scalar, Object a, Object b, Object out, int from, int to) {
    if (op == PredefinedOp.UNSIGNED_MAX || op == PredefinedOp.UNSIGNED_MIN) {
      UnsignedLoops.combine(op == PredefinedOp.UNSIGNED_MAX, a, b, out, from, to);
    } else if (scalar.family == BasicType.Family.UNSIGNED
        && scalar.kind != BasicType.CHAR
        && (op == PredefinedOp.MAX || op == PredefinedOp.MIN)) {
      UnsignedLoops.combine(op == PredefinedOp.MAX, a, b, out, from, to);
    } else if (!ShortLoops.combine(op, a, b, out, from, to)) {
      ScalarLoops.combine(op, scalar.kind, a, b, out, from, to);
    }
  }

  /** For pairs, and for numbers that no Java array holds. */
  private static void combineBytes(
      PredefinedOp op,
      TypeMap element,
      Object left,
      long leftAt,
      Object right,
      long rightAt,
      Object out,
      long outAt,
      long bytes) {
    Stage stage = stageFor(Primitive.BYTE);
    byte[] a = (byte[]) stage.left;
    byte[] b = (byte[]) stage.right;
    long most = STAGE_BYTES / element.size() * element.size();
    for (long done = 0; done < bytes; done += most) {
      int length = (int) Math.min(most, bytes - done);
      Memory.copy(left, leftAt + done, a, 0, length);
      Memory.copy(right, rightAt + done, b, 0, length);
      if (element instanceof Pair pair) {
        PairLoops.combine(op, pair, a, b, length);
      } else if (((Scalar) element).isWideInteger()) {
        WideIntegerLoops.combine(op, (Scalar) element, a, b, length);
      } else {
        SoftFloatLoops.combine(op, (Scalar) element, a, b, length);
      }
      Memory.copy(b, 0, out, outAt + done, length);
    }
  }

  private static Stage stageFor(Primitive primitive) {
    Map<Primitive, Stage> stages = STAGES.get();
    if (stages == null) {
      stages = new EnumMap<>(Primitive.class);
      STAGES.set(stages);
    }
    Stage stage = stages.get(primitive);
    if (stage == null) {
      stage = new Stage(primitive.newArray(STAGE_BYTES), primitive.newArray(STAGE_BYTES));
      stages.put(primitive, stage);
    }
    return stage;
  }
}
