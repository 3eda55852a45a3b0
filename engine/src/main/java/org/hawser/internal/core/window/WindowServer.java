package org.hawser.internal.core.window;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.core.match.Continuation;
import org.hawser.internal.core.match.Latch;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.core.match.Task;
import org.hawser.internal.datatype.BasicType;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Representation;
import org.hawser.internal.datatype.TypeCodec;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * The target's side of a window. Each step applies one batch, which makes accumulates atomic and
 * keeps an origin's in order. Nothing is queued here: origins hold their accesses back until the
 * epoch is open, and their bound on outstanding messages also bounds replies and transfers.
 */
final class WindowServer extends Task implements Exposure {
  private static final BasicType[] BASICS = BasicType.values();
  private static final PredefinedOp[] OPERATIONS = PredefinedOp.values();

  private final Regions regions;

  private final WindowMessages port;
  private final LockTable locks;
  private final Representation representation;
  private final ByteBuffer in = ByteBuffer.allocate(WindowProtocol.BATCH_BYTES);
  private final LongMap<TypeMap> types = new LongMap<>();
  private final LongMap<byte[]> partialTypes = new LongMap<>();
  private final Accumulator accumulator = new Accumulator();
  private final LateFault fault;
  private @Nullable Receive next;
  private boolean isStopped;

  private Latch exposureEnd = new Latch();
  private int originsToComplete;

  // The batch that is being served.
  private int origin;
  private byte[] reply = WindowProtocol.EMPTY;
  private int replied;

  WindowServer(WindowMessages port, Regions regions, LateFault fault) {
    this.regions = regions;
    this.port = port;
    this.fault = fault;
    this.representation = port.members().world().representation();
    this.locks = new LockTable(port);
  }

  @Override
  public Operation expectCompletions(int[] origins) {
    exposureEnd = new Latch();
    originsToComplete = origins.length;
    return origins.length == 0 ? Operation.COMPLETE : exposureEnd;
  }

  @Override
  public Operation close() {
    new TargetChannel(port, port.members().rank(), false).sendOrder(WindowProtocol.STOP);
    return this;
  }

  @Override
  protected void step() {
    if (port.engine().incidents().isClosed(port.members().context())) {
      exposureEnd.open();
      finish();
      return;
    } else if (next != null) {
      in.clear().limit((int) next.bytes());
      port.engine().recycle(next);
      serveBatch();
    }
    if (isStopped) {
      finish();
    } else {
      next = port.receiveBatch(in.array());
      after(next);
    }
  }

  private void serveBatch() {
    origin = in.getInt();
    int replyBytes = in.getInt();
    reply = replyBytes > 0 ? new byte[replyBytes] : WindowProtocol.EMPTY;
    replied = 0;
    while (in.hasRemaining()) {
      byte kind = in.get();
      switch (kind) {
        case WindowProtocol.DEFINE_TYPE -> defineType();
        case WindowProtocol.LOCK_SHARED -> locks.lock(origin, false);
        case WindowProtocol.LOCK_EXCLUSIVE -> locks.lock(origin, true);
        case WindowProtocol.UNLOCK -> locks.unlock();
        case WindowProtocol.COMPLETE -> onComplete();
        case WindowProtocol.STOP -> isStopped = true;
        default -> serveAccess(kind);
      }
    }
    if (replyBytes != WindowProtocol.NO_REPLY) {
      port.send(origin, WindowProtocol.REPLY_TAG, reply, replyBytes);
    }
  }

  private void onComplete() {
    if (--originsToComplete == 0) {
      exposureEnd.open();
    }
  }

  private void defineType() {
    long key = typeKey(in.get());
    int total = in.getInt();
    int position = in.getInt();
    int bytes = in.getInt();
    byte[] encoded = position == 0 ? new byte[total] : requireNonNull(partialTypes.remove(key));
    in.get(encoded, position, bytes);
    if (position + bytes < total) {
      partialTypes.put(key, encoded);
    } else {
      types.put(key, TypeCodec.decode(encoded, 0, total, representation));
    }
  }

  private long typeKey(int slot) {
    return (long) origin * WindowProtocol.TYPE_SLOTS + slot;
  }

  private void serveAccess(byte kind) {
    int code = in.get();
    TypeMap type =
        code < 0 ? representation.type(BASICS[~code]) : requireNonNull(types.get(typeKey(code)));
    Access access = new Access(in.getLong(), in.getLong(), type);
    long position = in.getLong();
    long bytes = in.getLong();
    TypedItems items = regions.find(access);
    if (kind == WindowProtocol.IS_ATTACHED) {
      reply[replied++] = (byte) (items == null ? 0 : 1);
    } else if (items != null) {
      apply(kind, items, position, bytes);
    } else {
      fault.note(
          new MpiError(
              ErrorClass.RMA_RANGE,
              "memory at address "
                  + access.start()
                  + " was detached while rank "
                  + origin
                  + " was accessing it"));
      applyToBlank(kind, bytes);
    }
  }

  /** Keeps the protocol going for an access whose memory is gone. */
  private void applyToBlank(byte kind, long bytes) {
    int blank =
        kind == WindowProtocol.DIRECT_PUT || kind == WindowProtocol.DIRECT_GET ? 0 : (int) bytes;
    if (kind == WindowProtocol.ACCUMULATE || kind == WindowProtocol.FETCH_AND_ACCUMULATE) {
      take(1 + bytes);
      replied += kind == WindowProtocol.ACCUMULATE ? 0 : blank;
    } else {
      apply(kind, new TypedItems(new byte[blank], 0, blank, Types.BYTE), 0, blank);
    }
  }

  private void apply(byte kind, TypedItems items, long position, long bytes) {
    switch (kind) {
      case WindowProtocol.PUT -> items.unpack(position, in.array(), take(bytes), bytes);
      case WindowProtocol.GET -> fetch(items, position, bytes);
      case WindowProtocol.ACCUMULATE -> accumulate(items, position, (int) bytes);
      case WindowProtocol.FETCH_AND_ACCUMULATE -> {
        fetch(items, position, bytes);
        accumulate(items, position, (int) bytes);
      }
      case WindowProtocol.COMPARE_AND_SWAP -> compareAndSwap(items, (int) bytes);
      case WindowProtocol.DIRECT_PUT ->
          confirmAfter(port.receiveDirect(origin, WindowProtocol.PUT_DATA_TAG, items, bytes));
      default -> confirmAfter(port.sendDirect(origin, WindowProtocol.GET_DATA_TAG, items, bytes));
    }
  }

  private void fetch(TypedItems items, long position, long bytes) {
    items.pack(position, reply, replied, bytes);
    replied += (int) bytes;
  }

  private void accumulate(TypedItems items, long position, int bytes) {
    PredefinedOp operation = OPERATIONS[in.get()];
    accumulator.accumulate(operation, in.array(), take(bytes), items, position, bytes);
  }

  private void compareAndSwap(TypedItems item, int bytes) {
    int replacement = take(bytes);
    int expected = take(bytes);
    fetch(item, 0, bytes);
    if (Arrays.equals(reply, replied - bytes, replied, in.array(), expected, expected + bytes)) {
      item.unpack(0, in.array(), replacement, bytes);
    }
  }

  /** Passes over data in the batch, and returns where they start. */
  private int take(long bytes) {
    int start = in.position();
    in.position(start + (int) bytes);
    return start;
  }

  private void confirmAfter(Operation transfer) {
    int to = origin;
    int doneTag = in.getInt();
    port.engine()
        .start(new Continuation(new Operation[] {transfer}, () -> port.signal(to, doneTag)));
  }
}
