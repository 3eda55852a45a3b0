package org.hawser.internal.core.match;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.Taken;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.inspect.MessageTap;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.memory.HostHeaps;
import org.hawser.internal.replication.stream.CallTrace.Call;
import org.hawser.internal.replication.stream.Incoming;
import org.hawser.internal.replication.stream.Limits;
import org.hawser.internal.replication.stream.Outgoing;
import org.hawser.internal.replication.stream.Streams;
import org.hawser.internal.transport.Network;
import org.jspecify.annotations.Nullable;

/**
 * One process's MPI engine. It has no static state, and gets its links and its clock from outside.
 *
 * <p>Ranks are the job's own, and a context is any number that keeps traffic apart. Callers check
 * their arguments. Every result is the same on all twins of a rank, so code above this class is
 * replicated for free, as long as it depends on nothing else that varies. Any thread may call, but
 * in a rank with twins only one at a time, until {@link #allowThreads}.
 */
public final class Engine {
  public static final int ANY_SOURCE = -2;
  public static final int ANY_TAG = -1;

  /** The index that says that no operation is complete. */
  public static final int NONE = TimingQuery.NO;

  public static final BooleanSupplier NEVER = () -> false;

  private final int rank;
  private final int size;
  private final EngineHost host;
  private final Network network;
  private final HostHeaps heaps;
  private final EngineLock lock;
  private final Matcher matcher;
  private final Streams streams;
  private final Incidents incidents;
  private final Progress progress;
  private final Arbiter arbiter;
  private final DirectReceive directReceive;
  private final Callers callers;
  private final SharedClock clock;
  private final EngineControl control;
  private final boolean hasTwins;
  private final boolean isJobReplicated;
  private final boolean isResumable;
  private final Pool<Send> sends = new Pool<>();
  private final Pool<Receive> receives = new Pool<>();

  /** The threads that are within {@link #once}. */
  private final List<Thread> actors = new ArrayList<>();

  public Engine(
      JobShape shape,
      int self,
      Network network,
      Limits limits,
      boolean checkTwins,
      EngineHost host) {
    this.rank = shape.rankOf(self);
    this.size = shape.ranks();
    this.host = host;
    this.isJobReplicated = shape.isProtected();
    this.isResumable = shape.isResumable();
    this.network = network;
    this.heaps = shape.isProtected() || shape.survivesRanks() ? HostHeaps.NONE : network.heaps();
    this.lock = new EngineLock(!shape.isProtected(), host);
    this.matcher = new Matcher(size);
    this.streams = new Streams(shape, self, network, limits, checkTwins, host, matcher);
    this.hasTwins = streams.hasTwins();
    this.callers = new Callers(streams, lock, host);
    this.incidents = new Incidents(this, streams, matcher, host);
    this.progress =
        new Progress(
            streams,
            matcher,
            new Departures(streams, host, rank, size),
            incidents,
            callers,
            lock,
            host);
    this.arbiter = new Arbiter(streams, progress, incidents, lock, callers.turns);
    this.directReceive = new DirectReceive(streams, matcher, progress);

    this.clock = new SharedClock(arbiter, host);
    this.control =
        new EngineControl(
            streams,
            new Cut(streams, matcher, progress, lock, host),
            progress,
            arbiter,
            callers,
            lock,
            host);
    if (hasTwins) {
      matcher.shareDecisions(streams.decisions());
    }
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return size;
  }

  /** Whether this rank runs as one with twins does: see {@link JobShape#mayHaveTwins}. */
  public boolean hasTwins() {
    return hasTwins;
  }

  /** In a rank with twins: the calls of several threads may overlap from now on. */
  public void allowThreads(ProgramThreads threads) {
    callers.turns.allow(threads);
  }

  /** Whether any rank has twins. */
  public boolean isJobReplicated() {
    return isJobReplicated;
  }

  /** Whether it takes checkpoints. */
  public boolean isResumable() {
    return isResumable;
  }

  /** Whether this rank may exchange messages with replicas, of this job or of another. */
  public boolean mayMeetReplicas() {
    return isJobReplicated || streams.welcomesGuests();
  }

  /** The engine rank of another job's rank, which is the same on all twins. */
  public int admit(byte[] address) {
    enter();
    try {
      int guest = streams.admit(address);
      for (long idleState = EngineHost.BUSY; guest < 0; guest = streams.admit(address)) {
        idleState = progress.spin(idleState);
      }
      return guest;
    } finally {
      leave();
    }
  }

  /**
   * Before the first message: reports each one to {@code tap}. That closes the fast paths, so they
   * need not ask whether there is one.
   */
  public void tap(MessageTap tap) {
    streams.tap(tap);
    directReceive.close();
  }

  /** For the process around the engine, in a rank with twins. */
  public SharedClock clock() {
    return clock;
  }

  /**
   * Memory that long messages leave and reach with a single copy, and windows without a message.
   */
  public HostHeaps heaps() {
    return heaps;
  }

  /** For a binding whose own code moves small messages. */
  public Loan newLoan() {
    return new Loan(streams, network, matcher, progress, lock, host, size);
  }

  public Incidents incidents() {
    return incidents;
  }

  /** What the process around the engine uses, and programs do not. */
  public EngineControl control() {
    return control;
  }

  /** Starts to send the {@code bytes} that {@code layout} packs from {@code buffer}. */
  public Operation startSend(
      long context,
      int destination,
      int tag,
      boolean synchronous,
      Object buffer,
      long origin,
      Layout layout,
      long bytes) {
    enter();
    try {
      if (!synchronous
          && streams.trySendNow(destination, context, tag, buffer, origin, layout, bytes)) {
        return Operation.COMPLETE;
      }
      Outgoing message = streams.newMessage().data(buffer, origin, layout, bytes);
      return send(message, context, destination, tag, synchronous);
    } finally {
      leave();
    }
  }

  /** Starts to send objects. The caller must not change {@code serialized} afterwards. */
  public Operation startSendObjects(
      long context,
      int destination,
      int tag,
      boolean synchronous,
      byte[] serialized,
      int elements) {
    enter();
    try {
      Outgoing message = streams.newMessage().objects(serialized, elements);
      return send(message, context, destination, tag, synchronous);
    } finally {
      leave();
    }
  }

  public Receive startReceive(
      long context, int source, int tag, Object buffer, long origin, Layout layout, long capacity) {
    enter();
    try {
      return post(newReceive().into(buffer, origin, layout, capacity), context, source, tag);
    } finally {
      leave();
    }
  }

  /** Like {@link #startReceive}, but the buffer may stay as it is until {@link #expose}. */
  public Receive startShieldedReceive(
      long context, int source, int tag, Object buffer, long origin, Layout layout, long capacity) {
    enter();
    try {
      Receive receive = newReceive().into(buffer, origin, layout, capacity).shielded();
      return post(receive, context, source, tag);
    } finally {
      leave();
    }
  }

  /** The program is done with what the buffer of a {@link Shield shielded} receive has held. */
  public void expose(@Nullable Operation operation) {
    if (mayMeetReplicas() && operation != null) {
      enter();
      try {
        operation.expose();
      } finally {
        leave();
      }
    }
  }

  /**
   * Receives a small message without a request, if it is here or comes while a caller that {@code
   * waits} looks for it. Returns a {@link Taken}; if that is nothing, the caller starts a receive.
   */
  public long tryReceive(
      long context,
      int source,
      int tag,
      Object buffer,
      long origin,
      Layout layout,
      long capacity,
      boolean waits) {
    enter();
    try {
      return waits
          ? directReceive.receive(
              context, source, tag, buffer, origin, layout, capacity, host.eagerLooks())
          : directReceive.receiveIfHere(context, source, tag, buffer, origin, layout, capacity);
    } finally {
      leave();
    }
  }

  public Receive startReceiveObjects(long context, int source, int tag) {
    enter();
    try {
      return post(newReceive().intoObjects(), context, source, tag);
    } finally {
      leave();
    }
  }

  /** Starts to receive objects, or primitives of any number. */
  public Receive startReceiveAnything(
      long context, int source, int tag, Receive.Allocator allocator) {
    enter();
    try {
      return post(newReceive().intoAnything(allocator), context, source, tag);
    } finally {
      leave();
    }
  }

  /** Starts to receive the message that a claiming probe found. */
  public Receive startReceive(
      Probed probed, Object buffer, long origin, Layout layout, long capacity) {
    enter();
    try {
      return deliver(probed, newReceive().into(buffer, origin, layout, capacity));
    } finally {
      leave();
    }
  }

  public Receive startReceiveObjects(Probed probed) {
    enter();
    try {
      return deliver(probed, newReceive().intoObjects());
    } finally {
      leave();
    }
  }

  /** Waits for a fitting message. A probe that {@code claims} it takes it out of matching. */
  public Probed probe(long context, int source, int tag, boolean claims) {
    return requireNonNull(probe(context, source, tag, claims, true, NEVER));
  }

  /**
   * Waits for a message and claims it, unless the wait {@code isOver} first. That may depend on
   * timing, as it is asked only on the leader.
   */
  public @Nullable Probed claimUnless(long context, int source, int tag, BooleanSupplier isOver) {
    enter();
    try {
      int found = arbiter.decide(TimingQuery.probe(matcher, context, source, tag, isOver), true);
      return found == TimingQuery.HOPELESS ? null : probed(context, found, tag, true);
    } finally {
      leave();
    }
  }

  /** Null if there is no message, and it either {@code isHopeless} or does not wait. */
  public @Nullable Probed probe(
      long context,
      int source,
      int tag,
      boolean claims,
      boolean waits,
      BooleanSupplier isHopeless) {
    enter();
    try {
      if (waits) {
        streams.recordCall(Call.PROBE, context, source, tag);
      }
      TimingQuery query = TimingQuery.probe(matcher, context, source, tag, isHopeless);
      int found =
          waits && source != ANY_SOURCE
              ? arbiter.awaitCertain(query)
              : arbiter.decide(query, waits);
      if (found != NONE) {
        return found == TimingQuery.HOPELESS ? null : probed(context, found, tag, claims);
      }
    } finally {
      leave();
    }
    host.onFailedPoll();
    return null;
  }

  /** Cancels a receive unless it is matched. Either way it must still be completed. */
  public void cancel(Receive receive) {
    enter();
    try {
      Posting posting = receive.posting;
      boolean isMatched = posting.mailbox == null;
      boolean cancels = !isMatched;
      if (hasTwins) {
        streams.recordCall(Call.CANCEL, 0, 0, 0);
        posting.isFrozen = !isMatched;
        streams.decisions().voteOnCancel(isMatched);
        cancels = arbiter.decide(TimingQuery.cancel(streams.decisions(), isMatched), true) == 1;
      }
      if (!isMatched && posting.mailbox != null) {
        matcher.thaw(posting, cancels);
      }
    } finally {
      leave();
    }
  }

  /** Waits until {@code operation} is complete, with or without {@link Operation#error}. */
  public void await(Operation operation) {
    enter();
    try {
      operation.expose();
      if (progress.logsEveryWait()) {
        arbiter.awaitCertain(TimingQuery.allComplete(operation));
      }
      for (long idleState = EngineHost.BUSY; !operation.isComplete; ) {
        idleState = progress.spin(idleState, operation);
      }
    } finally {
      leave();
    }
  }

  /** Waits for all the operations. Here and below, nulls are passed over. */
  public void awaitAll(@Nullable Operation[] operations) {
    enter();
    try {
      for (Operation operation : operations) {
        if (operation != null) {
          operation.expose();
        }
      }
      arbiter.awaitCertain(TimingQuery.allComplete(operations));
    } finally {
      leave();
    }
  }

  /** Waits for one of the operations, of which at least one is not null, and returns its index. */
  public int awaitAny(@Nullable Operation[] operations) {
    return ask(TimingQuery.anyComplete(operations, 0), true);
  }

  public boolean test(Operation operation) {
    return poll(TimingQuery.allComplete(operation)) != NONE;
  }

  public boolean testAll(@Nullable Operation[] operations) {
    return poll(TimingQuery.allComplete(operations)) != NONE;
  }

  /** The index of the first complete operation from {@code from} on, or {@link #NONE}. */
  public int testAny(@Nullable Operation[] operations, int from) {
    TimingQuery query = TimingQuery.anyComplete(operations, from);
    return from == 0 ? poll(query) : ask(query, false);
  }

  /** Lets frames move and tasks step, without waiting. */
  public void yieldToTasks() {
    poll(TimingQuery.allComplete(new Latch()));
  }

  /** Runs the first step of a task; the others run inside later calls. */
  public void start(Task task) {
    enter();
    try {
      task.rewind();
      progress.start(task);
    } finally {
      leave();
    }
  }

  /** Takes back a complete send or receive that nobody will look at again. Calling is optional. */
  public void recycle(Operation operation) {
    enter();
    try {
      assert operation.isComplete : "recycled early, or twice";
      if (operation instanceof Receive receive) {
        receive.reset();
        receives.give(receive);
      } else if (operation instanceof Send send) {
        send.isComplete = false;
        sends.give(send);
      }
    } finally {
      unlock();
    }
  }

  /**
   * The program will never wait for this send. An answer to it may tell the program that its buffer
   * is free, though another replica of the receiver has yet to ask for the payload.
   */
  public void releaseBuffer(Operation operation) {
    enter();
    try {
      if (mayMeetReplicas() && operation instanceof Send send) {
        send.copyPayload(streams);
      }
    } finally {
      leave();
    }
  }

  /**
   * For what replicas cannot do, but a program may have another way to. The main thread gets the
   * {@code error}. Any other might die of it and leave the rest waiting, so there the job ends.
   */
  public RuntimeException refuse(MpiError error) {
    return lock.isFirstThread() ? error : endJob("" + error.getMessage());
  }

  /** Ends the job, whatever the program's error handlers. */
  public RuntimeException endJob(String reason) {
    return host.fail("rank " + rank + ": " + reason);
  }

  /** Runs {@code action}, which shares state with tasks, while no other thread is in the engine. */
  public void exclusively(Runnable action) {
    enter();
    try {
      action.run();
    } finally {
      leave();
    }
  }

  /**
   * Like {@link #exclusively}, for what any thread may ask at any time. It counts as a call only
   * where threads take turns.
   */
  public <T> T inOrder(Supplier<T> action) {
    if (!callers.turns.areDue()) {
      lock.lock();
      try {
        return action.get();
      } finally {
        lock.unlock();
      }
    }
    enter();
    try {
      return action.get();
    } finally {
      leave();
    }
  }

  /**
   * Before a task's step calls the program, which may read a clock or write a file: lets the
   * progress thread carry the journal meanwhile. Returns what {@link #afterCallback} needs.
   */
  public int beforeCallback() {
    return hasTwins ? lock.suspend() : 0;
  }

  public void afterCallback(int holds) {
    lock.resume(holds);
  }

  /** A clock that twins share, and that keeps its pace when one takes over from another. */
  public long nanoTime() {
    if (!hasTwins) {
      return host.nanoTime();
    } else if (callers.turns.areDue()) {
      // Python asks while it holds its interpreter's lock, which the next thread in turn may need.
      return callers.turns.threads().nanoTime(clock.offset());
    }
    enter();
    try {
      return clock.read();
    } finally {
      leave();
    }
  }

  /**
   * Runs {@code action} on the leader alone, once what it depends on is committed, and returns its
   * result on every twin. It runs again if the leader dies first. It must not throw or call MPI.
   */
  public byte[] once(Supplier<byte[]> action) {
    if (!hasTwins) {
      return action.get();
    }
    enter();
    try {
      actors.add(Thread.currentThread());
      return arbiter.once(action);
    } finally {
      actors.remove(Thread.currentThread());
      leave();
    }
  }

  /** Twins all get the leader's count. */
  public long read(Counter counter) {
    enter();
    try {
      long value = hasTwins ? arbiter.followValue() : Arbiter.NO_VALUE;
      if (value == Arbiter.NO_VALUE) {
        value =
            switch (counter) {
              case MESSAGES_SENT -> streams.messagesSent();
              case MESSAGES_ARRIVED -> streams.messagesArrived();
              case UNEXPECTED_MESSAGES -> matcher.waitingMessages();
              case POSTED_RECEIVES -> matcher.postedReceives();
              case PROCESSES_GONE -> streams.processesGone();
            };
        arbiter.recordValue(value);
      }
      return value;
    } finally {
      leave();
    }
  }

  public long read(Setting setting) {
    return switch (setting) {
      case EAGER_BYTES -> streams.limits().eagerBytes();
      case WINDOW_BYTES -> streams.limits().windowBytes();
      case REPLICAS -> streams.replicas();
    };
  }

  private Operation send(
      Outgoing message, long context, int destination, int tag, boolean synchronous) {
    Send send = sends.take();
    if (send == null) {
      send = new Send();
    }
    send.address(message, context, destination, tag, synchronous);
    streams.send(destination, message.envelope(context, tag, synchronous, send));
    return send;
  }

  private Receive newReceive() {
    Receive receive = receives.take();
    return receive == null ? new Receive() : receive;
  }

  private Receive post(Receive receive, long context, int source, int tag) {
    streams.recordCall(Call.RECEIVE, context, source, tag);
    matcher.post(context, receive.posting.expect(source, tag), streams.trace().count());
    return receive;
  }

  private Probed probed(long context, int source, int tag, boolean claims) {
    Incoming message = requireNonNull(matcher.probe(context, source, tag));
    Probed probed = new Probed(message);
    if (claims) {
      matcher.claim(message);
      probed.claimed = message;
    }
    return probed;
  }

  private static Receive deliver(Probed probed, Receive receive) {
    Incoming message = requireNonNull(probed.claimed);
    probed.claimed = null;
    receive.posting.expect(message.source(), message.tag());
    message.deliverTo(receive);
    return receive;
  }

  private int poll(TimingQuery query) {
    int answer = ask(query, false);
    if (answer == NONE) {
      host.onFailedPoll();
    }
    return answer;
  }

  private int ask(TimingQuery query, boolean waits) {
    enter();
    try {
      return arbiter.decide(query, waits);
    } finally {
      leave();
    }
  }

  private void enter() {
    if (!hasTwins) {
      lock.lock();
      return;
    }
    callers.enter(progress);
    if (!actors.isEmpty() && actors.contains(Thread.currentThread())) {
      unlock();
      throw new MpiError(ErrorClass.OTHER, "an action of Replicas.once must not call MPI");
    }
  }

  private void leave() {
    boolean leavesBacklog = control.needsTick();
    unlock();
    if (leavesBacklog) {
      host.onBacklog();
    }
  }

  private void unlock() {
    if (hasTwins) {
      callers.leave();
    }
    lock.unlock();
  }
}
