package org.hawser.internal.core.comm;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.hawser.internal.core.match.ContextFamily;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Envelope;
import org.hawser.internal.core.match.Incidents;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.Converter;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Taken;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's point-to-point traffic. It checks ranks and tags. The methods that take memory
 * instead of a {@link Payload} allocate nothing.
 */
public final class PointToPoint {

  private record PartitionedPeer(boolean sends, int peer, int tag) {}

  private final WorldState world;
  private final Engine engine;
  private final Incidents incidents;
  private final long context;
  private final RankGroup peers;

  /** Null on a line between two leaders, which carries only bytes. */
  private final @Nullable CommState owner;

  private @Nullable Map<PartitionedPeer, Long> partitionedSoFar;

  PointToPoint(WorldState world, long context, RankGroup peers, @Nullable CommState owner) {
    this.owner = owner;
    this.world = world;
    this.engine = world.engine();
    this.incidents = engine.incidents();
    this.context = context;
    this.peers = peers;
  }

  /** A blocking send to a real rank. */
  public void send(
      int destination,
      int tag,
      boolean synchronous,
      Object memory,
      long origin,
      Layout layout,
      long bytes) {
    int to = checkSend(destination, tag);
    checkReaches(to);
    Layout sent = layout.isPacked() ? packing().label(memory, origin, layout) : layout;
    Operation send = engine.startSend(context, to, tag, synchronous, memory, origin, sent, bytes);
    if (!send.equals(Operation.COMPLETE)) {
      engine.await(send);
      engine.recycle(send);
      checkReaches(to);
    }
  }

  /** The quick first try of a blocking receive from a real rank, or any: a {@link Taken}. */
  public long tryReceive(
      int source, int tag, Object memory, long origin, Layout layout, long capacity) {
    int from = checkReceive(source, tag);
    return layout.isPacked() || isRevoked()
        ? Taken.NOTHING
        : engine.tryReceive(context, from, tag, memory, origin, layout, capacity, true);
  }

  /** A blocking receive from a real rank, or any. {@link #release} the result. */
  public Receive receive(
      int source, int tag, Object memory, long origin, Layout layout, long capacity) {
    int from = checkReceive(source, tag);
    Receive receive = engine.startReceive(context, from, tag, memory, origin, layout, capacity);
    if (from == Engine.ANY_SOURCE && incidents.survivesRanks()) {
      awaitWildcard(receive);
    } else {
      engine.await(receive);
    }
    checkNotRevoked();
    checkWhole(receive);
    if (layout.isPacked()) {
      onPacked(receive, memory, origin);
    }
    return receive;
  }

  /** The failed rank may be the one whose message it waits for. */
  private void awaitWildcard(Receive receive) {
    engine.await(incidents.watch(receive, this::hasNewFailure));
    if (hasNewFailure()) {
      engine.cancel(receive);
    }
    engine.await(receive);
    if (receive.isCancelled()) {
      checkNotRevoked();
      throw newFailure(ErrorClass.PROC_FAILED);
    }
  }

  private boolean hasNewFailure() {
    return incidents.isAny() && owner != null && owner.resilience().hasUnacknowledged();
  }

  private static MpiError newFailure(ErrorClass errorClass) {
    return new MpiError(
        errorClass,
        "a rank has failed that a receive from any source might wait for; acknowledge that first");
  }

  private boolean isRevoked() {
    return incidents.isAny() && owner != null && incidents.isClosed(owner.context());
  }

  private void checkNotRevoked() {
    if (isRevoked()) {
      incidents.check(requireNonNull(owner).context());
    }
  }

  private void checkReaches(int engineRank) {
    checkNotRevoked();
    if (incidents.hasFailed(engineRank)) {
      throw failureOf(engineRank);
    }
  }

  private MpiError failureOf(int engineRank) {
    return new MpiError(ErrorClass.PROC_FAILED, "rank " + peers.rankOf(engineRank) + " has failed");
  }

  public int sourceOf(Envelope message) {
    return peers.rankOf(message.source());
  }

  public void release(Receive receive) {
    engine.recycle(receive);
  }

  /** A send that has not started: see {@link RequestState#persistent}. */
  public RequestState newSend(SendMode mode, Payload data, int destination, int tag) {
    return new Sending(mode, data, checkSend(destination, tag), tag, null);
  }

  public RequestState newReceive(Payload room, int source, int tag) {
    return new Receiving(room, checkReceive(source, tag), tag, null);
  }

  public RequestState startSend(SendMode mode, Payload data, int destination, int tag) {
    int to = checkSend(destination, tag);
    Operation send = launchSend(mode, data, to, tag);
    // On twins, when a send counts as complete is for the engine to say.
    return send.equals(Operation.COMPLETE) && !engine.hasTwins() && !incidents.isAny()
        ? RequestState.finished(MessageStatus.EMPTY)
        : new Sending(mode, data, to, tag, send);
  }

  public RequestState startReceive(Payload room, int source, int tag) {
    int from = checkReceive(source, tag);
    if (from >= 0
        && !isRevoked()
        && room instanceof Items(Object memory, long origin, Layout layout, long capacity)
        && !layout.isPacked()) {
      long taken = engine.tryReceive(context, from, tag, memory, origin, layout, capacity, false);
      if (taken != Taken.NOTHING) {
        return RequestState.finished(
            new MessageStatus(source, Taken.tag(taken), Taken.bytes(taken), false));
      }
    }
    return new Receiving(room, from, tag, null).launched();
  }

  /** Receives what a claiming probe found; null stands for the message from nobody. */
  public RequestState startReceive(Payload room, @Nullable Probed claimed) {
    return new Receiving(room, SpecialRanks.PROC_NULL, Engine.ANY_TAG, claimed).launched();
  }

  public MessageStatus sendAndReceive(
      Payload data, int destination, int sendTag, Payload room, int source, int receiveTag) {
    RequestState receive = newReceive(room, source, receiveTag);
    RequestState send = startSend(SendMode.STANDARD, apartFrom(room, data), destination, sendTag);
    engine.expose(receive.launched().operation());
    try {
      send.await(engine);
      return receive.await(engine);
    } catch (MpiError e) {
      throw withdraw(engine, receive, e);
    }
  }

  /** A blocking call that fails leaves no receive behind. */
  public static MpiError withdraw(Engine engine, RequestState receive, MpiError error) {
    if (receive.isActive()) {
      receive.cancel();
      engine.await(requireNonNull(receive.operation()));
    }
    return error.errorClass() == ErrorClass.PROC_FAILED_PENDING
        ? newFailure(ErrorClass.PROC_FAILED)
        : error;
  }

  public RequestState startSendAndReceive(
      Payload data, int destination, int sendTag, Payload room, int source, int receiveTag) {
    RequestState receive = newReceive(room, source, receiveTag);
    RequestState send = startSend(SendMode.STANDARD, apartFrom(room, data), destination, sendTag);
    return SendAndReceive.of(engine, send, receive.launched());
  }

  /** The data, or a copy if they lie in the room. */
  private Payload apartFrom(Payload room, Payload data) {
    boolean isOneBuffer =
        data instanceof Items from
            && room instanceof Items to
            && Memory.overlap(from.memory(), from.origin(), 0, to.memory(), to.origin(), 0);
    return isOneBuffer ? labelled(data).snapshot() : data;
  }

  /** The blocking form of {@link #startReceive}. */
  public MessageStatus receive(Payload room, int source, int tag) {
    RequestState receive = startReceive(room, source, tag);
    try {
      return receive.await(engine);
    } catch (MpiError e) {
      throw withdraw(engine, receive, e);
    }
  }

  public RequestState newPartitionedSend(Payload data, int partitions, int destination, int tag) {
    PointToPoint line = partitionedLine(true, checkSend(destination, tag), tag);
    return new PartitionedSend(
            engine, partitions, () -> line.startSend(SendMode.STANDARD, data, destination, tag))
        .persistent();
  }

  public RequestState newPartitionedReceive(Payload room, int partitions, int source, int tag) {
    checkTag(tag);
    PointToPoint line = partitionedLine(false, engineRank("source", source), tag);
    return new PartitionedReceive(partitions, () -> line.startReceive(room, source, tag))
        .persistent();
  }

  /** Partitioned requests pair up in the order in which they are made, whenever they start. */
  private synchronized PointToPoint partitionedLine(boolean sends, int peer, int tag) {
    if (partitionedSoFar == null) {
      partitionedSoFar = new HashMap<>();
    }
    long number = partitionedSoFar.merge(new PartitionedPeer(sends, peer, tag), 1L, Long::sum);
    return new PointToPoint(
        world, ContextFamily.member(context, ContextFamily.FIRST_LINE + number), peers, owner);
  }

  public MessageStatus sendAndReplace(
      Payload both, int destination, int sendTag, int source, int receiveTag) {
    return sendAndReceive(both, destination, sendTag, both, source, receiveTag);
  }

  /** Finds a message, or returns null: there is none yet, or the source is nobody. */
  public @Nullable Probed probe(int source, int tag, boolean waits, boolean claims) {
    int from = checkReceive(source, tag);
    checkNotRevoked();
    if (from == SpecialRanks.PROC_NULL) {
      return null;
    }
    HopelessProbe isHopeless = new HopelessProbe(from);
    Probed found = engine.probe(context, from, tag, claims, waits, isHopeless);
    checkNotRevoked();
    if (found == null && (waits || isHopeless.getAsBoolean())) {
      throw from == Engine.ANY_SOURCE ? newFailure(ErrorClass.PROC_FAILED) : failureOf(from);
    }
    return found;
  }

  private final class HopelessProbe implements BooleanSupplier {
    private final int from;

    HopelessProbe(int from) {
      this.from = from;
    }

    @Override
    public boolean getAsBoolean() {
      return isRevoked()
          || (from == Engine.ANY_SOURCE ? hasNewFailure() : incidents.hasFailed(from));
    }
  }

  /** The status of what a {@link #probe} has found; null if the program must probe again. */
  public @Nullable MessageStatus statusOfProbe(int source, @Nullable Probed found) {
    if (found != null) {
      return receiptOf(found);
    }
    return source == SpecialRanks.PROC_NULL ? MessageStatus.FROM_NOBODY : null;
  }

  public MessageStatus receiptOf(Envelope message) {
    long size = message.holdsObjects() ? message.elements() : message.bytes();
    return new MessageStatus(
        sourceOf(message),
        message.tag(),
        size,
        false,
        message instanceof Probed ? message.machineWord() : MachineWord.NONE);
  }

  static void checkTag(int tag) {
    if (tag < 0) {
      throw new MpiError(ErrorClass.TAG, "the tag " + tag + " is negative");
    }
  }

  private Operation launchSend(SendMode mode, Payload data, int to, int tag) {
    if (to == SpecialRanks.PROC_NULL || isRevoked() || incidents.hasFailed(to)) {
      return Operation.COMPLETE;
    } else if (mode == SendMode.BUFFERED) {
      world
          .detachedSends()
          .sendBuffered(requireNonNull(owner).attachedBuffer(), labelled(data), context, to, tag);
      return Operation.COMPLETE;
    }
    return labelled(data).startSend(engine, context, to, tag, mode == SendMode.SYNCHRONOUS);
  }

  private int checkSend(int destination, int tag) {
    checkTag(tag);
    return engineRank("destination", destination);
  }

  private int checkReceive(int source, int tag) {
    if (tag < 0 && tag != Engine.ANY_TAG) {
      throw new MpiError(ErrorClass.TAG, "the tag " + tag + " is negative, and not ANY_TAG");
    }
    return source == Engine.ANY_SOURCE ? source : engineRank("source", source);
  }

  private int engineRank(String role, int rank) {
    if (rank >= 0 && rank < peers.size()) {
      return peers.engineRank(rank);
    } else if (rank == SpecialRanks.PROC_NULL) {
      return rank;
    }
    throw CommState.noSuchRank(ErrorClass.RANK, role, rank, peers);
  }

  private void checkWhole(Receive receive) {
    if (receive.error() != null) {
      throw receive.error().errorClass() == ErrorClass.PROC_FAILED
          ? failureOf(receive.source())
          : receive.error();
    } else if (receive.isTruncated()) {
      throw truncation(receive);
    }
    if (receive.splitsElement()) {
      throw new MpiError(
          ErrorClass.TYPE,
          "the message from rank "
              + sourceOf(receive)
              + " ends inside an element of the receive's datatype");
    }
    Converter converter = receive.converter();
    if (converter != null) {
      converter.check("rank " + sourceOf(receive), "rank " + requireNonNull(owner).rank());
    }
  }

  private void onPacked(Receive receive, Object memory, long origin) {
    packing().onReceived(memory, origin, receive.bytes(), sourceOf(receive), receive.machineWord());
  }

  private Payload labelled(Payload data) {
    return data instanceof Items items && items.layout().isPacked()
        ? new Items(
            items.memory(),
            items.origin(),
            packing().label(items.memory(), items.origin(), items.layout()),
            items.bytes())
        : data;
  }

  private Packing packing() {
    return requireNonNull(owner).packing();
  }

  private MpiError truncation(Receive receive) {
    return new MpiError(
        ErrorClass.TRUNCATE,
        ("the message from rank " + sourceOf(receive) + " with tag " + receive.tag() + " has ")
            + (receive.sentBytes() + " bytes, but the receive has room for " + receive.bytes()));
  }

  private final class Sending extends RequestState {
    private final SendMode mode;
    private final Payload data;
    private final int to;
    private final int tag;

    Sending(SendMode mode, Payload data, int to, int tag, @Nullable Operation active) {
      super(active);
      this.mode = mode;
      this.data = data;
      this.to = to;
      this.tag = tag;
    }

    @Override
    protected Operation launch() {
      return launchSend(mode, data, to, tag);
    }

    @Override
    protected void checkOutcome(Operation complete) {
      checkReaches(to);
    }

    @Override
    protected void onAbandoned(Operation active) {
      engine.releaseBuffer(active);
      world.detachedSends().addFreed(active);
    }

    @Override
    protected void onCancel(Operation active) {
      // The standard lets a cancellation fail, and that of a send always does.
    }
  }

  private final class Receiving extends RequestState {
    private final Payload room;
    private final int from;
    private final int tag;
    private final @Nullable Probed claimed;
    private MessageStatus failure = MessageStatus.EMPTY;

    Receiving(Payload room, int from, int tag, @Nullable Probed claimed) {
      super(null);
      this.room = room;
      this.from = from;
      this.tag = tag;
      this.claimed = claimed;
    }

    @Override
    protected Operation launch() {
      if (claimed != null) {
        return room.startReceive(engine, claimed);
      }
      return from == SpecialRanks.PROC_NULL
          ? Operation.COMPLETE
          : room.startReceive(engine, context, from, tag);
    }

    @Override
    protected Operation signalOf(Operation active) {
      return mayBeHeldUp(active)
          ? incidents.watch((Receive) active, PointToPoint.this::hasNewFailure)
          : active;
    }

    @Override
    protected void checkNotHeldUp(Operation active) {
      // It may also have been held up by a failure that another thread has acknowledged since.
      if (mayBeHeldUp(active) && incidents.isAny() && !engine.test(active)) {
        throw newFailure(ErrorClass.PROC_FAILED_PENDING);
      }
    }

    private boolean mayBeHeldUp(Operation active) {
      return from == Engine.ANY_SOURCE && incidents.survivesRanks() && active instanceof Receive;
    }

    @Override
    public MessageStatus receiptOfFailure() {
      return failure;
    }

    @Override
    protected void checkOutcome(Operation complete) {
      checkNotRevoked();
      if (complete instanceof Receive receive
          && (receive.error() != null || receive.isTruncated())) {
        failure = receiptOf(receive);
      }
      if (complete instanceof Receive receive && receive.error() != null) {
        checkWhole(receive);
      }
    }

    @Override
    protected MessageStatus onComplete(Operation complete) {
      if (!(complete instanceof Receive receive)) {
        return MessageStatus.FROM_NOBODY;
      } else if (receive.isCancelled()) {
        return MessageStatus.CANCELLED;
      }
      engine.expose(receive);
      checkWhole(receive);
      room.deliver(receive);
      if (room instanceof Items items && items.layout().isPacked()) {
        onPacked(receive, items.memory(), items.origin());
      }
      MessageStatus receipt = receiptOf(receive);
      engine.recycle(receive);
      return receipt;
    }

    @Override
    protected void onAbandoned(Operation active) {
      engine.expose(active);
    }

    @Override
    protected void onCancel(Operation active) {
      if (claimed == null && active instanceof Receive receive) {
        engine.cancel(receive);
      }
    }
  }
}
