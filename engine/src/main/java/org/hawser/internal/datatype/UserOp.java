package org.hawser.internal.datatype;

import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * A user's operation. It is always handed whole vectors, and copies of them, so a function that
 * ignores offsets or scribbles on its input does no harm. An instance keeps its two copies for the
 * next use, so it serves one thread at a time and one kind of memory.
 */
public abstract non-sealed class UserOp implements ReductionOp {
  private static final long PAGE_BYTES = 4096;

  private @Nullable Object in;
  private @Nullable Object inOut;
  private long capacity;

  /** Makes the memory in which {@link #apply} wants an operand: see {@link Primitive#newArray}. */
  protected abstract Object allocate(long bytes);

  /**
   * Sets {@code inOut} to {@code in op inOut}. Each holds at least {@code count} extents, laid out
   * by the datatype from the byte offset {@code origin}, which is 0 unless the type reaches below
   * its origin, or the operation {@link #takesAddresses}.
   */
  protected abstract void apply(Object in, Object inOut, long origin, long count);

  /**
   * Whether {@link #apply} takes a negative origin. A type of absolute addresses needs that, since
   * its data lie terabytes above its origin.
   */
  protected boolean takesAddresses() {
    return false;
  }

  /** The error to report for what a user's function threw. */
  public static MpiError failure(RuntimeException thrown) {
    return thrown instanceof MpiError error
        ? error
        : new MpiError(ErrorClass.OP, "the user's operation threw " + thrown, thrown);
  }

  @Override
  public final ReductionOp convertingTo(TypeMap own, String rank) {
    return new ConvertingOp(this, own, rank);
  }

  @Override
  public final void check(TypeMap type) {
    // The user's function decides what a type means.
  }

  @Override
  public final void combine(
      TypeMap type,
      long count,
      Object left,
      long leftAt,
      Object right,
      long rightAt,
      Object out,
      long outAt) {
    long bytes = type.packedSize(count);
    if (bytes == 0) {
      return;
    }
    long start = type.dataStart(count);
    long origin =
        start > PAGE_BYTES && takesAddresses() ? -(start & -PAGE_BYTES) : Math.max(0, -start);
    long needed = origin + Math.max(type.dataEnd(count), count * type.extent());
    Object first = in;
    Object second = inOut;
    if (first == null || second == null || capacity != needed) {
      first = allocate(needed);
      second = allocate(needed);
      in = first;
      inOut = second;
      capacity = needed;
    }
    Layout layout = type.layout();
    layout.unpack(first, origin, 0, left, leftAt, bytes);
    layout.unpack(second, origin, 0, right, rightAt, bytes);
    try {
      apply(first, second, origin, count);
    } catch (RuntimeException e) {
      throw failure(e);
    }
    layout.pack(second, origin, 0, out, outAt, bytes);
  }
}
