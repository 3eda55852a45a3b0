package org.hawser.internal.recording;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.inspect.MessageTap;
import org.hawser.internal.inspect.PendingMessage;
import org.hawser.internal.recording.Totals.Volume;

/**
 * Counts a process's calls and messages, and keeps each as an event up to a bound. Nothing that it
 * learns goes back to the engine, so twins stay alike. Thread-safe.
 */
public final class Recorder implements MessageTap {
  /** For a bound on events: the job records nothing. With 0 it only counts. */
  public static final int OFF = -1;

  private static final long TRACING_PERIOD_NANOS = 100_000_000;
  private static final long COUNTING_PERIOD_NANOS = 500_000_000;
  private static final int MAX_COMMUNICATORS = 1024;
  private static final int MAX_NAME_CHARS = 128;
  private static final byte[] NO_TOTALS = {};

  /** The process around the recorder. */
  public interface Surroundings {
    long nanoTime();

    /** What a message with that context and the tag 0 is to the program. */
    PendingMessage describe(long context);

    /** Hands a chunk of events to the launcher. The last chunk of a flush has the totals. */
    void send(byte[] events, byte[] totals);
  }

  private record Channel(int communicator, boolean hidesTags) {}

  private final Surroundings process;
  private final int ranks;
  private final int ranksPerColumn;
  private final long periodNanos;
  private final Events events;
  private final CallClock calls;
  private final long start;
  private final Object sending = new Object();
  private final Map<String, Integer> communicators = new HashMap<>();

  /** Forgotten at each flush, since contexts come and go and names change. */
  private LongMap<Channel> channels = new LongMap<>();

  /** The last column is for other jobs. */
  private final long[] messagesByColumn;

  private final long[] bytesByColumn;
  private long messagesReceived;
  private long bytesReceived;
  private boolean isFinalized;
  private long finalizedAt;

  public Recorder(int ranks, int maxEvents, Surroundings process) {
    this.process = process;
    this.ranks = ranks;
    ranksPerColumn = Totals.ranksPerColumn(ranks);
    periodNanos = maxEvents > 0 ? TRACING_PERIOD_NANOS : COUNTING_PERIOD_NANOS;
    events = new Events(maxEvents);
    calls = new CallClock(events);
    messagesByColumn = new long[Math.ceilDiv(ranks, ranksPerColumn) + 1];
    bytesByColumn = new long[messagesByColumn.length];
    start = process.nanoTime();
  }

  public synchronized void enter(String call) {
    isFinalized = false; // A program for MPJ Express may go on after Finalize.
    calls.enter(call, process.nanoTime());
  }

  public void leave() {
    synchronized (this) {
      long now = process.nanoTime();
      if (!calls.leave(now)) {
        return;
      }
      finalizedAt = now;
      isFinalized = true;
    }
    flush(); // C's exit runs no hook of Java's.
  }

  @Override
  public synchronized void onSend(int destination, long number, long context, int tag, long bytes) {
    int column = destination < ranks ? destination / ranksPerColumn : messagesByColumn.length - 1;
    messagesByColumn[column]++;
    bytesByColumn[column] += bytes;
    add(true, destination, 0, number, context, tag, bytes);
  }

  @Override
  public synchronized void onReceive(
      int source, int feeder, long number, long context, int tag, long bytes) {
    messagesReceived++;
    bytesReceived += bytes;
    add(false, source, feeder, number, context, tag, bytes);
  }

  private void add(
      boolean isSend, int peer, int feeder, long number, long context, int tag, long bytes) {
    calls.endPolls();
    if (events.isFull()) {
      events.drop();
      return;
    }
    long now = process.nanoTime();
    Channel channel = channels.get(context);
    if (channel == null) {
      PendingMessage described = process.describe(context);
      channel = new Channel(numberOf(described.communicator()), described.tag() < 0);
      channels.put(context, channel);
    }
    int shownTag = channel.hidesTags() ? PendingMessage.HIDDEN : tag;
    events.addMessage(isSend, now, peer, feeder, number, channel.communicator(), shownTag, bytes);
  }

  private int numberOf(String communicator) {
    String name = communicator.substring(0, Math.min(communicator.length(), MAX_NAME_CHARS));
    if (communicators.size() >= MAX_COMMUNICATORS && !communicators.containsKey(name)) {
      name = "a communicator after the first " + MAX_COMMUNICATORS;
    }
    Integer number = communicators.get(name);
    if (number == null) {
      number = communicators.size();
      communicators.put(name, number);
      events.addCommunicator(name);
    }
    return number;
  }

  /** For a thread of its own, so that a process which is killed has lost only a moment. */
  public void flushForEver() {
    while (true) {
      if (!isFinalized()) {
        flush();
      }
      LockSupport.parkNanos(periodNanos);
    }
  }

  private synchronized boolean isFinalized() {
    return isFinalized;
  }

  /** Runs what may copy the process, and says whether it is the copy. That starts a record anew. */
  public void whileCopying(BooleanSupplier copying) {
    synchronized (sending) {
      synchronized (this) {
        if (copying.getAsBoolean()) {
          events.startOver();
          communicators.clear();
          channels = new LongMap<>();
        }
      }
    }
  }

  /** Sends what is new. Other threads go on recording meanwhile. */
  public void flush() {
    synchronized (sending) {
      List<byte[]> chunks;
      Totals totals;
      synchronized (this) {
        calls.endPolls();
        channels = new LongMap<>();
        chunks = events.take();
        totals = totals(isFinalized ? finalizedAt : process.nanoTime());
      }
      for (int i = 0; i < chunks.size(); i++) {
        process.send(chunks.get(i), i == chunks.size() - 1 ? totals.encode() : NO_TOTALS);
      }
    }
  }

  private Totals totals(long now) {
    List<Volume> columns = new ArrayList<>();
    long messages = 0;
    long bytes = 0;
    for (int column = 0; column < messagesByColumn.length; column++) {
      columns.add(new Volume(messagesByColumn[column], bytesByColumn[column]));
      messages += messagesByColumn[column];
      bytes += bytesByColumn[column];
    }
    columns.removeLast();
    return new Totals(
        start,
        now,
        calls.busyNanos(now),
        events.dropped(),
        new Volume(messages, bytes),
        new Volume(messagesReceived, bytesReceived),
        calls.totals(now),
        calls.openCalls(),
        columns);
  }
}
