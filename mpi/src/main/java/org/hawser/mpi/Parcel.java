package org.hawser.mpi;

import java.lang.foreign.MemorySegment;
import org.hawser.internal.core.comm.Payload;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.Converter.Place;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.values.Expected;
import org.hawser.internal.values.ValueCodec;
import org.jspecify.annotations.Nullable;

/** A message whose receiver need not know its size: an encoded value, or an array of primitives. */
final class Parcel implements Payload, Receive.Allocator {
  /** A short value may go as bytes in this layout, which has the engine's quickest way. */
  static final Layout SHORT_VALUE = Layout.ofValue();

  static final int LONGEST_SHORT_VALUE = 256;

  private static final byte[] NOTHING = {};
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private final Expected expected;
  private byte[] bytes;

  /** It travels as the count of objects. A pool uses it to tell its messages apart. */
  private int number;

  private @Nullable Object array;

  /** One to send. */
  Parcel(byte[] bytes, int number) {
    this.expected = Expected.ANYTHING;
    this.bytes = bytes;
    this.number = number;
  }

  /** One to receive. */
  Parcel(Expected expected) {
    this.expected = expected;
    this.bytes = NOTHING;
  }

  /** Primitives go as they are, so that the other dialects and C can receive them. */
  static Payload of(@Nullable Object value) {
    if (value instanceof Slice<?> slice) {
      return slice.items();
    } else if (value != null && Primitive.ofArray(value) != null) {
      return Slice.ofArray(value).items();
    }
    return value instanceof MemorySegment segment
        ? Slice.of(segment).items()
        : new Parcel(ValueCodec.encode(value), 1);
  }

  byte[] bytes() {
    return bytes;
  }

  int number() {
    return number;
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals",
    "NullAway"
  }) // It is checked, and null if that was sent.
  <T extends @Nullable Object> T value() {
    if (array != null) {
      expected.check(array.getClass());
      return (T) array;
    }
    return (T) ValueCodec.decode(bytes, expected);
  }

  @Override
  public @Nullable Place allocate(int markedWord, long length) {
    if (markedWord == MachineWord.VALUE) {
      bytes = new byte[(int) Math.min(length, LONGEST_SHORT_VALUE)];
      return new Place(bytes, 0, SHORT_VALUE, bytes.length);
    }
    Primitive named = MachineWord.elementOf(markedWord);
    Primitive element = named != null ? named : Primitive.ofArrayType(expected.type());
    if (element == null || length / element.size() > LONGEST_ARRAY) {
      return null;
    }
    ElementType type = ElementType.of(element);
    long whole = length - length % type.size;
    array = element.newArray(whole);
    return new Place(type.view(array), 0, type.layout, whole);
  }

  @Override
  public long bufferedBytes() {
    return 0;
  }

  @Override
  public Payload snapshot() {
    return this;
  }

  @Override
  public Operation startSend(
      Engine engine, long context, int destination, int tag, boolean synchronous) {
    return engine.startSendObjects(context, destination, tag, synchronous, bytes, number);
  }

  @Override
  public Receive startReceive(Engine engine, long context, int source, int tag) {
    return engine.startReceiveAnything(context, source, tag, this);
  }

  @Override
  public Receive startReceive(Engine engine, Probed claimed) {
    return engine.startReceiveObjects(claimed);
  }

  @Override
  public void deliver(Receive receive) {
    if (receive.holdsObjects()) {
      bytes = receive.serialized();
      number = receive.elements();
    }
  }
}
