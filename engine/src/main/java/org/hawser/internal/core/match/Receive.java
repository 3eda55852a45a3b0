package org.hawser.internal.core.match;

import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import org.hawser.internal.datatype.Converter;
import org.hawser.internal.datatype.Converter.Place;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.Representation;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.inspect.PendingMessage;
import org.hawser.internal.membership.Membership;
import org.hawser.internal.replication.stream.Incoming;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.Frame;
import org.jspecify.annotations.Nullable;

/** A receive. Its results hold once it is complete. */
public final class Receive extends Operation implements Envelope, Incoming.Receiver {
  private static final byte[] NOTHING = {};
  private static final long OBJECTS = -1;

  /** Makes room for a message of primitives, once its size is known. */
  public interface Allocator {
    /** Null if it cannot. The {@link MachineWord} may say what the message holds. */
    @Nullable Place allocate(int markedWord, long bytes);
  }

  final Posting posting = new Posting(this);

  private Object buffer = NOTHING;
  private long origin;
  private Layout layout = Layout.CONTIGUOUS;
  private long capacity;
  private int machineWord;

  private int source;
  private int tag;
  private long sentBytes;
  private int elements;
  private byte[] serialized = NOTHING;
  private boolean isCancelled;
  private @Nullable Converter converter;
  private @Nullable Allocator allocator;
  private boolean wantsShield;
  private @Nullable Shield shield;
  private @Nullable Watch watch;

  /** See {@link Incidents#watch}. */
  static final class Watch extends Operation {
    private final Receive receive;
    private final BooleanSupplier isAlarming;

    Watch(Receive receive, BooleanSupplier isAlarming) {
      super(false);
      this.receive = receive;
      this.isAlarming = isAlarming;
    }

    void begin() {
      receive.watch = this;
      receive.alertWatch();
    }

    @Override
    void expose() {
      receive.expose();
    }

    @Override
    void describe(WaiterQuery.Transfers transfers) {
      receive.describe(transfers);
    }

    @Override
    int missingRank(Departures departures) {
      return isComplete ? Membership.NOBODY : receive.missingRank(departures);
    }
  }

  Receive() {
    super(false);
  }

  Receive into(Object buffer, long origin, Layout layout, long capacity) {
    this.buffer = buffer;
    this.origin = origin;
    this.layout = layout;
    this.capacity = capacity;
    this.machineWord = layout.machineWord();
    return this;
  }

  /** The program goes on, and {@link #expose} follows. */
  Receive shielded() {
    wantsShield = true;
    return this;
  }

  @Override
  public Incoming.Sink shielding(Incoming.Sink sink, Incoming message) {
    shield = wantsShield ? new Shield(sink, message.bytes()) : null;
    return shield == null ? sink : shield;
  }

  @Override
  void expose() {
    wantsShield = false;
    if (shield != null) {
      shield.lift();
      shield = null;
    }
  }

  Receive intoObjects() {
    return into(NOTHING, 0, Layout.CONTIGUOUS, OBJECTS);
  }

  Receive intoAnything(Allocator forPrimitives) {
    allocator = forPrimitives;
    return intoObjects();
  }

  /** Completes without a message. */
  void fail(MpiError cause) {
    source = posting.source;
    tag = posting.tag();
    sentBytes = 0;
    elements = 0;
    error = cause;
    finish();
  }

  @Override
  public void onLost(int sender) {
    fail(Incidents.failureOfSource());
    source = sender;
  }

  void alertWatch() {
    if (watch != null && (isComplete || watch.isAlarming.getAsBoolean())) {
      watch.complete();
      watch = null;
    }
  }

  private void finish() {
    complete();
    alertWatch();
  }

  void cancel() {
    source = Engine.ANY_SOURCE;
    tag = Engine.ANY_TAG;
    sentBytes = 0;
    elements = 0;
    isCancelled = true;
    finish();
  }

  /** Forgets this use, and the memory that it refers to. */
  void reset() {
    buffer = NOTHING;
    serialized = NOTHING;
    error = null;
    converter = null;
    allocator = null;
    wantsShield = false;
    shield = null;
    isCancelled = false;
    isComplete = false;
  }

  @Override
  void describe(WaiterQuery.Transfers transfers) {
    Mailbox mailbox = posting.mailbox;
    if (mailbox != null) {
      transfers.add(PendingMessage.Role.RECEIVE, mailbox.context, posting.source, posting.tag());
    }
  }

  @Override
  int missingRank(Departures departures) {
    Mailbox mailbox = posting.mailbox;
    boolean mayMatch =
        mailbox != null && mailbox.firstWaiting(posting.source, posting.tag()) != null;
    return isComplete || mayMatch ? Membership.NOBODY : departures.missing(posting.source);
  }

  @Override
  public boolean takesAsItIs(int sentWord) {
    return MachineWord.needsNoConversion(sentWord, machineWord) && allocator == null;
  }

  @Override
  public Incoming.Sink sinkFor(Incoming message) {
    Place made =
        allocator == null || message.holdsObjects()
            ? null
            : allocator.allocate(message.markedWord(), message.bytes());
    if (made != null) {
      Receive _ = into(made.memory(), made.origin(), made.layout(), made.bytes());
    }
    MpiError mismatch = mismatchWith(message, made != null);
    if (mismatch != null) {
      error = mismatch;
      capacity = 0;
      return this;
    }
    machineWord = message.machineWord();
    if (machineWord == MachineWord.NONE) {
      return this;
    }
    try {
      Representation theirs = Representation.of(machineWord, message.source());
      return layout.type().differsIn(theirs)
          ? new ConvertingSink(
              this, new Place(buffer, origin, layout, capacity), theirs, message.bytes())
          : this;
    } catch (MpiError e) {
      error =
          new MpiError(
              e.errorClass(), "cannot receive " + layout.type() + ": " + e.getMessage(), e);
      capacity = 0;
      return this;
    }
  }

  /** Null unless the sender has marked the message as of another type than is wanted. */
  private @Nullable MpiError mismatchWith(Incoming message, boolean hasMadeRoom) {
    Primitive sent = MachineWord.elementOf(message.markedWord());
    Primitive wanted = MachineWord.elementOf(machineWord);
    boolean isValue = message.markedWord() == MachineWord.VALUE;
    boolean isOther = isValue || message.holdsObjects() || (sent != null && sent != wanted);
    if ((isValue && !hasMadeRoom) || (wanted != null && isOther)) {
      String held = sent == null ? "a value that is no array of primitives" : sent.keyword() + "[]";
      String room = wanted == null ? layout.type().toString() : wanted.keyword() + "[]";
      return new MpiError(ErrorClass.TYPE, "the message holds " + held + ", not " + room);
    }
    return null;
  }

  /** The payload has gone through {@code used}, and comes to {@code bytes} here. */
  void onConverted(Incoming message, long bytes, Converter used) {
    onReceived(message);
    sentBytes = bytes;
    converter = used;
    machineWord = layout.machineWord();
  }

  /** The converter that the payload went through, which knows whether a value overflowed. */
  public @Nullable Converter converter() {
    return converter;
  }

  @Override
  public int machineWord() {
    return machineWord;
  }

  @Override
  public void accept(long position, Object packed, long offset, long bytes) {
    long fitting = Math.min(bytes, capacity - position);
    if (fitting > 0) {
      layout.unpack(buffer, origin, position, packed, offset, fitting);
    }
  }

  @Override
  public long locationIn(BulkTransfer bulk, long bytes) {
    return bytes <= capacity && layout.isContiguous()
        ? bulk.locationOf(buffer, origin, bytes)
        : BulkTransfer.NOWHERE;
  }

  @Override
  public @Nullable MemorySegment nativeRoomFor(long bytes) {
    return bytes <= capacity ? layout.nativeRun(buffer, origin, bytes) : null;
  }

  @Override
  public void onReceived(Incoming message) {
    source = message.source();
    tag = message.tag();
    elements = message.elements();
    sentBytes = message.holdsObjects() ? 0 : message.bytes();
    if (error == null && (message.holdsObjects() || holdsObjects())) {
      takeObjects(message);
    }
    finish();
  }

  /**
   * Completes with a message that is whole in {@code frame}, unless that needs more than a copy.
   */
  boolean takeNow(int sender, int sentTag, int sentWord, Frame frame) {
    if (frame.payloadBytes() > capacity || !takesAsItIs(sentWord)) {
      return false;
    }
    frame.drain(buffer, origin, layout);
    source = sender;
    tag = sentTag;
    elements = 0;
    sentBytes = frame.payloadBytes();
    finish();
    return true;
  }

  private void takeObjects(Incoming message) {
    if (!holdsObjects()) {
      error = new MpiError(ErrorClass.TYPE, "the message holds objects: receive it as MPI.OBJECT");
    } else if (message.holdsObjects()) {
      serialized = message.serialized();
    } else if (sentBytes > 0) {
      error = new MpiError(ErrorClass.TYPE, "the message holds primitives, not objects");
    }
  }

  @Override
  public int source() {
    return source;
  }

  @Override
  public int tag() {
    return tag;
  }

  @Override
  public long bytes() {
    return Math.clamp(capacity, 0, sentBytes);
  }

  /** The size of the message, which is more than {@link #bytes} when it was truncated. */
  public long sentBytes() {
    return sentBytes;
  }

  /** Whether the buffer was too small. It then holds the start of the message. */
  public boolean isTruncated() {
    return sentBytes > capacity && !holdsObjects();
  }

  /**
   * Whether the message cannot have been sent with a type like this one. Only one with gaps is
   * checked.
   */
  public boolean splitsElement() {
    return sentBytes < capacity
        && !layout.isContiguous()
        && !layout.isPacked()
        && layout.type().elementsIn(sentBytes) < 0;
  }

  public boolean isCancelled() {
    return isCancelled;
  }

  @Override
  public boolean holdsObjects() {
    return capacity == OBJECTS;
  }

  @Override
  public int elements() {
    return elements;
  }

  public byte[] serialized() {
    return serialized;
  }
}
