package org.hawser.internal.datatype;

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
  private static final ThreadLocal<@Nullable Map<Primitive, Stage>> STAGES = new ThreadLocal<>();

  private record Stage(Object left, Object right) {}

  private ScalarCombiner() {}

  static void combine(
      PredefinedOp op,
      BasicType basic,
      Object left,
      long leftAt,
      Object right,
      long rightAt,
      Object out,
      long outAt,
      long bytes) {
    Primitive primitive = basic.value;
    int shift = primitive.shift;
    if (leftAt == outAt
        && rightAt == outAt
        && (outAt & (primitive.size() - 1)) == 0
        && Primitive.ofArray(out) == primitive
        && left.getClass() == out.getClass()
        && right.getClass() == out.getClass()) {
      int from = Math.toIntExact(outAt >> shift);
      int to = Math.toIntExact((outAt + bytes) >> shift);
      ScalarLoops.combine(op, basic, left, right, out, from, to);
      return;
    }
    Stage stage = stageFor(primitive);
    for (long done = 0; done < bytes; done += STAGE_BYTES) {
      int length = (int) Math.min(STAGE_BYTES, bytes - done);
      Memory.copy(left, leftAt + done, stage.left, 0, length);
      Memory.copy(right, rightAt + done, stage.right, 0, length);
      ScalarLoops.combine(op, basic, stage.left, stage.right, stage.right, 0, length >> shift);
      Memory.copy(stage.right, 0, out, outAt + done, length);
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
