package org.hawser.internal.runtime.report;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.hawser.internal.recording.CallKind;
import org.hawser.internal.recording.Events;
import org.hawser.internal.recording.Totals;
import org.hawser.internal.wire.ControlMessage.Recorded;
import org.jspecify.annotations.Nullable;

/** What is known of one process's run. */
final class ProcessRecord {
  static final long NEVER = -1;

  private static final int MAX_SAMPLES = 512;

  /** The nanoseconds spent in each {@link CallKind} up to a time on the process's clock. */
  record Sample(long time, List<Long> nanosByKind) {}

  final int process;
  final int rank;
  final int replica;
  final String host;
  final HostClock clock;

  // Nanoseconds since the job's start.
  long startedAt = NEVER;
  long endedAt = NEVER;

  /** When it had caught up, if it is a copy of a twin. */
  long replacedAt = NEVER;

  /** Whether its clock is not the launcher's: on another host, or in a copy. */
  boolean hasOwnClock;

  /** Why it was lost; empty if it was not. */
  String loss = "";

  /** Null until it has called {@code Init} on Hawser. */
  @Nullable Totals totals;

  /** How often the totals have come. */
  long reports;

  /** The outline of the time for which there was no more room for events. */
  List<Sample> samples = new ArrayList<>();

  private final List<byte[]> chunks = new ArrayList<>();

  /** The chunks that the totals cover. A kill may come between the two. */
  private int wholeChunks;

  private long reportsPerSample = 1;

  ProcessRecord(int process, int rank, int replica, String host, HostClock clock) {
    this.process = process;
    this.rank = rank;
    this.replica = replica;
    this.host = host;
    this.clock = clock;
  }

  boolean isLost() {
    return !loss.isEmpty();
  }

  void add(Recorded message, boolean keepsSamples) throws ProtocolException {
    if (message.events().length > 0) {
      chunks.add(message.events());
    }
    if (message.totals().length > 0) {
      Totals next = Totals.decode(message.totals());
      if (keepsSamples && next.droppedEvents() > 0 && totals != null) {
        sample(totals, next);
      }
      totals = next;
      wholeChunks = chunks.size();
      reports++;
    }
  }

  /** The last sample is always the latest. */
  private void sample(Totals before, Totals now) {
    if (samples.isEmpty()) {
      samples.add(sampleOf(before));
    } else if (reports % reportsPerSample != 0) {
      samples.removeLast();
    } else if (samples.size() >= MAX_SAMPLES) {
      List<Sample> halved = new ArrayList<>();
      for (int i = 0; i < samples.size(); i += 2) {
        halved.add(samples.get(i));
      }
      samples = halved;
      reportsPerSample *= 2;
    }
    samples.add(sampleOf(now));
  }

  private static Sample sampleOf(Totals totals) {
    return new Sample(totals.end(), Stream.of(CallKind.values()).map(totals::nanosIn).toList());
  }

  void read(Events.Reader reader) throws ProtocolException {
    if (totals != null) {
      Events.read(chunks.subList(0, wholeChunks), totals.calls().size(), reader);
    }
  }
}
