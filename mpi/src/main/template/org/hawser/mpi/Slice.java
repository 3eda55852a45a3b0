package org.hawser.mpi;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.Objects;
import org.hawser.internal.core.collective.Span;
import org.hawser.internal.core.comm.Items;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.Reversed;

/**
 * Elements of one primitive type that lie side by side, in an array or a memory segment. A slice is
 * a view: a message is sent straight from it, or received straight into it.
 *
 * {@snippet class=Snippets region=slice}
 *
 * @param <E> the box of the elements' type, such as {@code Double}
 */
public final class Slice<E> {
  /** Stands for the threads besides the caller that may move a message. It is never started. */
  private static final Thread OTHER_THREAD = new Thread("hawser-other");

  final ElementType element;
  final Object memory;
  final long origin;
  private final long length;
  private final boolean isReadOnly;

  private Slice(ElementType element, Object memory, long origin, long length, boolean isReadOnly) {
    this.element = element;
    this.memory = memory;
    this.origin = origin;
    this.length = length;
    this.isReadOnly = isReadOnly;
  }

  // Repeat for $type: byte, boolean, char, short, int, long, float, double
  /** The whole array. */
  public static Slice<$Box> of($type[] array) {
    return new Slice<>(ElementType.$TYPE, ElementType.$TYPE.view(array), 0, array.length, false);
  }

  /** The elements from index {@code from} up to, but not including, {@code to}. */
  public static Slice<$Box> of($type[] array, int from, int to) {
    return of(array).range(from, to);
  }

  // End of repeat.

  /** A segment's bytes. Its arena must not be confined to one thread. */
  public static Slice<Byte> of(MemorySegment segment) {
    return of(segment, ValueLayout.JAVA_BYTE);
  }

  // Repeat for $type: byte, char, short, int, long, float, double
  /** A segment that is full of such elements. Its arena must not be confined to one thread. */
  public static Slice<$Box> of(MemorySegment segment, ValueLayout.Of$Type layout) {
    return ofSegment(ElementType.$TYPE, segment, layout);
  }

  // End of repeat.

  private static <E> Slice<E> ofSegment(
      ElementType element, MemorySegment segment, ValueLayout layout) {
    if (!segment.isAccessibleBy(OTHER_THREAD)) {
      throw new IllegalArgumentException(
          "the segment is confined to one thread: use World.allocate, or a shared or auto arena");
    } else if (!segment.scope().isAlive()) {
      throw new IllegalArgumentException("the segment's arena is closed");
    } else if (segment.byteSize() % element.size != 0) {
      throw new IllegalArgumentException(
          segment.byteSize()
              + " bytes are no whole number of "
              + element.primitive.keyword()
              + "s");
    } else if (element.size > 1 && !layout.order().equals(ByteOrder.nativeOrder())) {
      throw new IllegalArgumentException("the layout is not in this machine's byte order");
    }
    return new Slice<>(
        element, element.view(segment), 0, segment.byteSize() / element.size, segment.isReadOnly());
  }

  static Slice<?> ofArray(Object array) {
    ElementType element = ElementType.of(Objects.requireNonNull(Primitive.ofArray(array)));
    return new Slice<>(element, element.view(array), 0, Array.getLength(array), false);
  }

  /** The number of its elements. */
  public long length() {
    return length;
  }

  /** Its elements from index {@code from} up to, but not including, {@code to}. */
  public Slice<E> range(long from, long to) {
    Objects.checkFromToIndex(from, to, length);
    return new Slice<>(element, memory, origin + from * element.size, to - from, isReadOnly);
  }

  long bytes() {
    return length * element.size;
  }

  /** Whether so many bytes from the start of each overlap, or begin at the same place. */
  boolean overlaps(long bytes, Slice<?> other, long othersBytes) {
    return Memory.overlap(
        Reversed.unwrap(memory),
        origin,
        bytes,
        Reversed.unwrap(other.memory),
        other.origin,
        othersBytes);
  }

  Slice<E> writable() {
    if (isReadOnly) {
      throw new IllegalArgumentException("the segment to receive into is read-only");
    }
    return this;
  }

  Items items() {
    return new Items(memory, origin, element.layout, bytes());
  }

  Span span() {
    return Span.of(memory, origin, length, element.map);
  }

  @Override
  public String toString() {
    return "a slice of " + length + " " + element.primitive.keyword() + "s";
  }
}
