package org.hawser.internal.datatype;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.hawser.internal.datatype.BasicType.Family;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Turns the packed bytes of a type into another representation as they come, cut anywhere, in
 * bounded memory. A value that overflows becomes 0 and is noted, and the rest go on.
 */
public final class Converter {
  private static final int STAGE_BYTES = 8192;
  private static final int WIDEST_NUMBER = 32;

  /** No number grows more than a {@code bool} from 8 to 32 bits. */
  private static final int MOST_GROWTH = 4;

  private final TypeMap from;
  private final Representation to;
  private final byte[] in;
  private final byte[] out;
  private final Walker walker = new Leaves();

  /** The source's packed position at the start of {@link #in}. */
  private long position;

  private int waiting;
  private int taken;
  private int made;
  private long produced;
  private @Nullable String overflow;

  /** For about {@code bytes} of items of {@code from}, from the start of an element on. */
  public Converter(TypeMap from, long position, long bytes, Representation to) {
    this.from = from;
    this.to = to;
    this.position = position;
    this.in = new byte[(int) Math.min(bytes, STAGE_BYTES) + WIDEST_NUMBER];
    this.out = new byte[MOST_GROWTH * in.length];
  }

  /** Packed bytes that lie in memory as a layout says. */
  public record Place(Object memory, long origin, Layout layout, long bytes) {
    public static Place packed(Object memory, long offset, long bytes) {
      return new Place(memory, offset, Layout.CONTIGUOUS, bytes);
    }
  }

  /**
   * Converts all of {@code source}, which holds items of {@code from}, and says what overflowed.
   */
  public static Converter run(TypeMap from, Place source, Representation to, Place target) {
    Converter converter = new Converter(from, 0, source.bytes, to);
    converter.feed(source, target);
    return converter;
  }

  /** Starts again at the first byte. */
  public void rewind() {
    position = 0;
    waiting = 0;
    produced = 0;
  }

  /** Appends the next bytes to what {@code target} has got so far, as far as it has room. */
  public void feed(Place source, Place target) {
    for (long done = 0; done < source.bytes && produced < target.bytes; ) {
      int length = (int) Math.min(in.length - waiting, source.bytes - done);
      source.layout.pack(source.memory, source.origin, done, in, waiting, length);
      done += length;
      waiting += length;
      taken = 0;
      made = 0;
      from.walkItems(0, 0, position, waiting, walker);
      long fitting = Math.min(made, target.bytes - produced);
      target.layout.unpack(target.memory, target.origin, produced, out, 0, fitting);
      produced += fitting;
      position += taken;
      waiting -= taken;
      System.arraycopy(in, taken, in, 0, waiting);
    }
  }

  /** The error for the first value that overflowed, given who sent it and who could not take it. */
  public @Nullable MpiError overflow(String sender, String receiver) {
    return overflow == null
        ? null
        : new MpiError(
            ErrorClass.CONVERSION, overflow + " from " + sender + " overflows that of " + receiver);
  }

  /** Throws the {@link #overflow}, if there was one. */
  public void check(String sender, String receiver) {
    MpiError error = overflow(sender, receiver);
    if (error != null) {
      throw error;
    }
  }

  private final class Leaves extends Walker {
    Leaves() {
      super(true);
    }

    @Override
    void blocks(@Nullable Scalar leaf, long offset, long length, long count, long stride) {
      Scalar source = requireNonNull(leaf);
      Scalar target = to.scalar(source.kind);
      int numbers = (int) (length * count / source.width);
      if (source.hasBytesOf(target)) {
        System.arraycopy(in, taken, out, made, numbers * source.width);
      } else if (source.hasShapeOf(target)) {
        reverse(numbers * source.width, source.reversedWidth());
      } else {
        for (int i = 0; i < numbers; i++) {
          convert(source, taken + i * source.width, target, made + i * target.width);
        }
      }
      taken += numbers * source.width;
      made += numbers * target.width;
    }
  }

  private void reverse(int bytes, int width) {
    if (width <= Long.BYTES && bytes > 4 * Long.BYTES) {
      Reversed.swap(
          MemorySegment.ofArray(in), taken, MemorySegment.ofArray(out), made, bytes, width);
      return;
    }
    for (int start = 0; start < bytes; start += width) {
      for (int i = 0; i < width; i++) {
        out[made + start + i] = in[taken + start + width - 1 - i];
      }
    }
  }

  private void convert(Scalar source, int at, Scalar target, int targetAt) {
    if (source.family == Family.FLOATING) {
      Real value = source.readReal(in, at);
      Real rounded = target.round(value);
      if (value.isFinite() && !rounded.isFinite()) {
        noteOverflow(source, "of about 2^" + (value.ceiling() - 1));
        rounded = Real.ZERO;
      }
      target.writeReal(rounded, out, targetAt);
      return;
    }
    long bits = source.readBits(in, at);
    if (source.family == Family.TRUTH) {
      bits = bits == 0 ? 0 : 1;
    } else if (target.narrowed(bits) != bits) {
      noteOverflow(
          source,
          source.family == Family.SIGNED ? Long.toString(bits) : Long.toUnsignedString(bits));
      bits = 0;
    }
    target.writeBits(bits, out, targetAt);
  }

  private void noteOverflow(Scalar source, String value) {
    if (overflow == null) {
      overflow = "the " + source + " " + value;
    }
  }
}
