package org.hawser.internal.core.window;

import java.util.ArrayDeque;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.BasicType;
import org.hawser.internal.datatype.TypeCodec;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.jspecify.annotations.Nullable;

/** The messages from an origin to one target. */
final class TargetChannel implements TargetWay {
  /** Beyond this many unfinished messages, a new access first waits for the older half. */
  private static final int MAX_OUTSTANDING = 128;

  private static final int UNDEFINED = Integer.MAX_VALUE;

  private final int target;

  private final WindowMessages port;
  private final Accesses accesses;
  private final @Nullable TypeMap[] definedTypes = new TypeMap[WindowProtocol.TYPE_SLOTS];
  private final ArrayDeque<Operation> outstanding = new ArrayDeque<>();
  private long retired;
  private int nextSlot;
  private int nextDoneTag;
  private @Nullable Batch open;

  /** Batches have left since the last one that asked for a reply. */
  private boolean isUnconfirmed;

  /** The value of {@link #retired} from which no direct transfer is under way. */
  private long directTransfersEnd;

  /** The lock's grant or the target's post. Until it has been awaited, no access may be sent. */
  private @Nullable Operation admission;

  private boolean hasLock;

  TargetChannel(WindowMessages port, int target, boolean isDynamic) {
    this.port = port;
    this.target = target;
    this.accesses = new BatchedAccesses(this, port.engine(), isDynamic);
  }

  @Override
  public Accesses accesses() {
    return accesses;
  }

  /** Starts a record, whose data and result the caller adds to the batch that this returns. */
  Batch add(byte kind, Access access, long position, int bytes, int dataBytes, int resultBytes) {
    int typeCode = codeOf(access.type());
    Batch batch = batchWithRoom(dataBytes, resultBytes);
    batch.putAccess(kind, typeCode, access, position, bytes);
    return batch;
  }

  /** Starts a put that reads {@code data} in place, and returns what frees that buffer. */
  Operation putDirect(Access access, TypedItems data, long bytes) {
    announceDirect(WindowProtocol.DIRECT_PUT, access, bytes);
    return track(port.sendDirect(target, WindowProtocol.PUT_DATA_TAG, data, bytes));
  }

  /**
   * Starts a get that reads the window in place, and returns what it consists of. Having the data
   * is not enough: a twin may still be reading them, until the target says that it is done.
   */
  Operation[] getDirect(Access access, TypedItems into, long bytes) {
    Operation data = track(port.receiveDirect(target, WindowProtocol.GET_DATA_TAG, into, bytes));
    return new Operation[] {data, announceDirect(WindowProtocol.DIRECT_GET, access, bytes)};
  }

  /** Sends the open batch, and returns the receive of its reply if it fetches anything. */
  Operation send() {
    return open == null ? Operation.COMPLETE : send(open, open.results.size() > 0);
  }

  /** Sends the open batch so that {@link #awaitOutstanding} proves everything applied. */
  private void sendConfirmed() {
    if (open != null || isUnconfirmed) {
      send(batchWithRoom(0, 0), true);
    }
  }

  /** Sends a record that has no arguments. */
  void sendOrder(byte kind) {
    batchWithRoom(0, 0).putByte(kind);
    send();
    // Each order has an answer of its own: the grant, or the return of the target's wait.
    isUnconfirmed = false;
  }

  @Override
  public void expectPost() {
    admission = port.expectSignal(target, WindowProtocol.POST_TAG);
  }

  @Override
  public void requestLock(boolean exclusive) {
    if (!hasLock) {
      hasLock = true;
      admission = port.expectSignal(target, WindowProtocol.GRANT_TAG);
      sendOrder(exclusive ? WindowProtocol.LOCK_EXCLUSIVE : WindowProtocol.LOCK_SHARED);
    }
  }

  @Override
  public void flush(boolean atTarget) {
    awaitAdmission();
    if (atTarget) {
      sendConfirmed();
    } else {
      send();
    }
  }

  @Override
  public void complete() {
    awaitAdmission();
    awaitDirectTransfers();
    sendOrder(WindowProtocol.COMPLETE);
  }

  @Override
  public void unlock() {
    awaitAdmission();
    awaitDirectTransfers();
    if (hasLock) {
      hasLock = false;
      batchWithRoom(0, 0).putByte(WindowProtocol.UNLOCK);
    }
    sendConfirmed();
  }

  @Override
  public void awaitAdmission() {
    if (admission != null) {
      port.engine().await(admission);
      admission = null;
    }
  }

  @Override
  public void sendIfAdmitted() {
    if (admission != null && port.engine().test(admission)) {
      admission = null;
    }
    if (admission == null) {
      send();
    }
  }

  /** Waits for admission, unless an access of {@code bytes} is sure to stay in the open batch. */
  void awaitAdmissionFor(Access access, long bytes) {
    // An access is at most two records, whose data are at most twice its bytes.
    long most = 2 * bytes + WindowProtocol.RECORD_HEADER_BYTES;
    if (admission != null
        && (most > WindowProtocol.PIECE_BYTES
            || knownCodeOf(access.type()) == UNDEFINED
            || (open != null && !open.reserve((int) most, (int) most)))) {
      awaitAdmission();
    }
  }

  void checkWhole() {
    port.members().checkWhole();
  }

  void awaitRoom() {
    if (outstanding.size() >= MAX_OUTSTANDING) {
      awaitRetired(retired + outstanding.size() - MAX_OUTSTANDING / 2);
    }
  }

  /** Direct transfers run beside the batches, so what ends an epoch must not overtake them. */
  private void awaitDirectTransfers() {
    awaitRetired(directTransfersEnd);
  }

  @Override
  public boolean awaitOutstanding() {
    return awaitRetired(retired + outstanding.size());
  }

  private boolean awaitRetired(long end) {
    if (end <= retired) {
      return false;
    }
    Operation[] awaited = new Operation[(int) (end - retired)];
    var oldestFirst = outstanding.iterator();
    for (int i = 0; i < awaited.length; i++) {
      awaited[i] = oldestFirst.next();
    }
    port.engine().awaitAll(awaited);
    for (; retired < end; retired++) {
      outstanding.remove();
    }
    return true;
  }

  private Operation announceDirect(byte kind, Access access, long bytes) {
    int doneTag = WindowProtocol.FIRST_DONE_TAG + nextDoneTag;
    nextDoneTag = (nextDoneTag + 1) % WindowProtocol.DONE_TAGS;
    int typeCode = codeOf(access.type());
    Batch batch = batchWithRoom(0, 0);
    batch.putAccess(kind, typeCode, access, 0, bytes);
    batch.putInt(doneTag);
    Operation done = track(port.expectSignal(target, doneTag));
    directTransfersEnd = retired + outstanding.size();
    send();
    // The target gets to this record only after all earlier ones.
    isUnconfirmed = false;
    return done;
  }

  private Operation send(Batch batch, boolean asksReply) {
    open = null;
    isUnconfirmed = !asksReply;
    Results results = batch.results;
    Operation reply =
        asksReply
            ? track(port.receive(target, WindowProtocol.REPLY_TAG, results, results.size()))
            : Operation.COMPLETE;
    byte[] message = batch.seal(port.members().rank(), asksReply);
    track(port.send(target, WindowProtocol.BATCH_TAG, message, batch.size()));
    return reply;
  }

  private Batch batchWithRoom(int dataBytes, int resultBytes) {
    while (open == null || !open.reserve(dataBytes, resultBytes)) {
      send();
      open = new Batch();
    }
    return open;
  }

  /** Makes the end of the epoch wait for {@code operation}. */
  Operation track(Operation operation) {
    if (!operation.equals(Operation.COMPLETE)) {
      outstanding.add(operation);
    }
    return operation;
  }

  private int codeOf(TypeMap type) {
    int code = knownCodeOf(type);
    return code == UNDEFINED ? define(type) : code;
  }

  @SuppressWarnings("EnumOrdinal") // Every process of a job runs the same classes.
  private int knownCodeOf(TypeMap type) {
    BasicType basic = type.basic();
    if (basic != null && type.isPredefined()) {
      return ~basic.ordinal();
    }
    for (int slot = 0; slot < definedTypes.length; slot++) {
      if (type.equals(definedTypes[slot])) {
        return slot;
      }
    }
    return UNDEFINED;
  }

  private int define(TypeMap type) {
    int slot = nextSlot;
    nextSlot = (slot + 1) % WindowProtocol.TYPE_SLOTS;
    definedTypes[slot] = type;
    byte[] encoded = TypeCodec.encode(type);
    for (int position = 0; position < encoded.length; position += WindowProtocol.PIECE_BYTES) {
      int bytes = Math.min(WindowProtocol.PIECE_BYTES, encoded.length - position);
      batchWithRoom(bytes, 0).putTypePiece(slot, encoded, position, bytes);
    }
    return slot;
  }
}
