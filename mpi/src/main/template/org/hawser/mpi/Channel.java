package org.hawser.mpi;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.Payload;
import org.hawser.internal.core.comm.PointToPoint;
import org.hawser.internal.core.comm.SendMode;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.Taken;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;
import org.hawser.internal.values.Expected;
import org.hawser.internal.values.ValueCodec;
import org.jspecify.annotations.Nullable;

/**
 * Messages from one rank to another. Those from one rank arrive in the order in which they were
 * sent.
 *
 * {@snippet class=Snippets region=channel}
 *
 * <p>Leave out every parameter that is named {@code inferred}. The compiler fills it in, which is
 * how a receiver knows what type to expect.
 */
public sealed class Channel permits Communicator {
  /** In place of a source: whichever rank sends first. */
  public static final int ANY_SOURCE = Engine.ANY_SOURCE;

  final CommState comm;
  private final PointToPoint messenger;

  /** The communicator of a channel with a tag. */
  private final @Nullable Channel owner;

  private final int sentTag;
  private final int receivedTag;
  volatile boolean isClosed;

  Channel(CommState comm, @Nullable Channel owner, int tag) {
    this.comm = comm;
    this.messenger = comm.messenger();
    this.owner = owner;
    this.sentTag = Math.max(tag, 0);
    this.receivedTag = tag;
  }

  /**
   * Sends {@linkplain org.hawser.mpi a value}, an array, a {@link Slice}, or the bytes of a {@link
   * MemorySegment}. A message of more than 128 KiB waits for its receive, so two ranks that both
   * send first need {@link #exchange} or {@link #sendAsync}.
   */
  public final void send(@Nullable Object value, int destination) {
    Primitive element = value == null ? null : Primitive.ofArray(value);
    try {
      if (value != null && element != null) {
        ElementType type = ElementType.of(element);
        sendNow(type, type.view(value), 0, (long) Array.getLength(value) * type.size, destination);
      } else if (value instanceof Slice<?> slice) {
        sendNow(slice.element, slice.memory, slice.origin, slice.bytes(), destination);
      } else {
        sendOther(Parcel.of(value), to(destination));
      }
    } catch (RuntimeException e) {
      throw Exceptions.of("send", e);
    }
  }

  /** Twins that are not compared may differ in a value's length, which only objects may. */
  private void sendOther(Payload data, int destination) {
    if (data instanceof Parcel parcel
        && parcel.bytes().length <= Parcel.LONGEST_SHORT_VALUE
        && !comm.engine().hasTwins()) {
      byte[] bytes = parcel.bytes();
      messenger.send(destination, sentTag, false, bytes, 0, Parcel.SHORT_VALUE, bytes.length);
    } else {
      messenger.startSend(SendMode.STANDARD, data, destination, sentTag).await(comm.engine());
    }
  }

  private void sendNow(ElementType type, Object memory, long origin, long bytes, int destination) {
    messenger.send(to(destination), sentTag, false, memory, origin, type.layout, bytes);
  }

  /** Starts to {@link #send}. Do not change an array or a slice before the future is complete. */
  public final CompletableFuture<@Nullable Void> sendAsync(
      @Nullable Object value, int destination) {
    return call(
        "sendAsync",
        () ->
            Completer.get()
                .<@Nullable Void>watch(
                    "sendAsync",
                    RequestFuture.Kind.BINDING,
                    messenger.startSend(
                        SendMode.STANDARD, Parcel.of(value), to(destination), sentTag),
                    _ -> null));
  }

  /**
   * Waits for the next message from {@code source}. A slice or a segment arrives as an array.
   *
   * @throws MessageException if it is no {@code T}
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> T receive(int source, T... inferred) {
    return receive(source, expectedBy(inferred));
  }

  /** The same, but it checks type arguments too. */
  public final <T extends @Nullable Object> T receive(int source, TypeOf<T> type) {
    return receive(source, type.expected);
  }

  // The callers use the type, it is checked, and it is null if that was sent.
  @SuppressWarnings({"TypeParameterUnusedInFormals", "unchecked", "NullAway"})
  private <T extends @Nullable Object> T receive(int source, Expected expected) {
    try {
      byte[] room = new byte[Parcel.LONGEST_SHORT_VALUE];
      long taken =
          messenger.tryReceive(from(source), receivedTag, room, 0, Parcel.SHORT_VALUE, room.length);
      if (taken != Taken.NOTHING) {
        return (T) ValueCodec.decode(Arrays.copyOf(room, Taken.bytes(taken)), expected);
      }
      Parcel parcel = new Parcel(expected);
      MessageStatus _ = messenger.receive(parcel, source, receivedTag);
      return parcel.value();
    } catch (RuntimeException e) {
      throw Exceptions.of("receive", e);
    }
  }

  /** Waits for a message from any rank, and says which. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> Received<T> receiveAny(T... inferred) {
    Parcel parcel = new Parcel(expectedBy(inferred));
    return call(
        "receiveAny",
        () -> {
          MessageStatus status = messenger.receive(parcel, ANY_SOURCE, receivedTag);
          return new Received<T>(parcel.value(), status.source(), status.tag());
        });
  }

  /**
   * Starts to {@link #receive}. If the future is cancelled or times out before a message has come,
   * that is left for a later receive.
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> CompletableFuture<T> receiveAsync(
      int source, T... inferred) {
    Parcel parcel = new Parcel(expectedBy(inferred));
    return call(
        "receiveAsync",
        () ->
            Completer.get()
                .<T>watch(
                    "receiveAsync",
                    RequestFuture.Kind.RECEIVE,
                    messenger.startReceive(parcel, from(source), receivedTag),
                    _ -> parcel.value()));
  }

  /**
   * Receives an array or a slice into {@code room}, with no allocation.
   *
   * @throws MessageException if it is longer, or has other elements
   */
  public final Receipt receiveInto(Slice<?> room, int source) {
    return receiveNow(room.writable().element, room.memory, room.origin, room.bytes(), source);
  }

  /** The same for a segment's bytes. */
  public final Receipt receiveInto(MemorySegment room, int source) {
    return receiveInto(Slice.of(room), source);
  }

  /** Starts to {@link #receiveInto(Slice, int)}. Leave the slice alone until it is complete. */
  public final CompletableFuture<Receipt> receiveIntoAsync(Slice<?> room, int source) {
    return call(
        "receiveIntoAsync",
        () ->
            Completer.get()
                .watch(
                    "receiveIntoAsync",
                    RequestFuture.Kind.RECEIVE,
                    messenger.startReceive(room.writable().items(), from(source), receivedTag),
                    status -> receiptOf(status, room)));
  }

  // Repeat for $type: byte, boolean, char, short, int, long, float, double
  /** As {@link #receiveInto(Slice, int)}. */
  public final Receipt receiveInto($type[] room, int source) {
    ElementType type = ElementType.$TYPE;
    return receiveNow(type, type.view(room), 0, (long) room.length * type.size, source);
  }

  /** As {@link #receiveIntoAsync(Slice, int)}. */
  public final CompletableFuture<Receipt> receiveIntoAsync($type[] room, int source) {
    return receiveIntoAsync(Slice.of(room), source);
  }

  // End of repeat.

  private Receipt receiveNow(ElementType type, Object memory, long origin, long bytes, int source) {
    int sender = source;
    int tag;
    long received;
    try {
      long taken =
          messenger.tryReceive(from(source), receivedTag, memory, origin, type.layout, bytes);
      if (taken != Taken.NOTHING) {
        tag = Taken.tag(taken);
        received = Taken.bytes(taken);
      } else {
        Receive receive =
            messenger.receive(source, receivedTag, memory, origin, type.layout, bytes);
        sender = messenger.sourceOf(receive);
        tag = receive.tag();
        received = receive.bytes();
        messenger.release(receive);
      }
    } catch (MpiError e) {
      throw Exceptions.of("receiveInto", e);
    }
    return new Receipt(sender, tag, received >> Integer.numberOfTrailingZeros(type.size));
  }

  /**
   * Sends to one rank and receives from another, or the same, so that neither waits for the other.
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> T exchange(
      T value, int destination, int source, T... inferred) {
    Parcel parcel = new Parcel(expectedBy(inferred));
    return call(
        "exchange",
        () -> {
          MessageStatus _ = sendAndReceive(Parcel.of(value), destination, parcel, source);
          return parcel.<T>value();
        });
  }

  /** The same for slices. They may be one and the same, but must not overlap otherwise. */
  public final <E> Receipt exchangeInto(Slice<E> sent, int destination, Slice<E> room, int source) {
    return call(
        "exchangeInto",
        () ->
            receiptOf(
                sendAndReceive(sent.items(), destination, room.writable().items(), source), room));
  }

  private MessageStatus sendAndReceive(Payload sent, int destination, Payload room, int source) {
    return messenger.sendAndReceive(
        sent, to(destination), sentTag, room, from(source), receivedTag);
  }

  /** Whether a message from {@code source} waits to be received. It does not wait for one. */
  public final boolean hasMessage(int source) {
    return call(
        "hasMessage", () -> messenger.probe(from(source), receivedTag, false, false) != null);
  }

  private static Receipt receiptOf(MessageStatus status, Slice<?> room) {
    return new Receipt(status.source(), status.tag(), status.bytes() / room.element.size);
  }

  private int from(int source) {
    if (source != ANY_SOURCE) {
      return to(source);
    }
    requireOpen();
    return source;
  }

  /** The core would take some negative numbers for special ranks. */
  private int to(int rank) {
    requireOpen();
    if (rank < 0) {
      throw new IllegalArgumentException(
          rank + " is not a rank: they go from 0 to " + (comm.size() - 1));
    }
    return rank;
  }

  static Expected expectedBy(Object[] inferred) {
    if (inferred.length > 0) {
      throw new IllegalArgumentException(
          "there is an argument too many; a tag goes in front, as in tag(7).receive(0)");
    }
    return Expected.of(inferred.getClass().getComponentType());
  }

  final void requireOpen() {
    if (isClosed || (owner != null && owner.isClosed)) {
      throw new IllegalStateException("the communicator is closed");
    } else if (!Session.current().isRunning()) {
      throw new IllegalStateException("this rank has left its job, by MPI.Finalize");
    }
  }

  final <T extends @Nullable Object> T call(String name, Supplier<T> body) {
    requireOpen();
    try {
      return body.get();
    } catch (RuntimeException e) {
      throw Exceptions.of(name, e);
    }
  }
}
