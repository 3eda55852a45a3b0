package org.hawser.internal.runtime.report;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.recording.Events.Message;
import org.hawser.internal.recording.Totals;
import org.jspecify.annotations.Nullable;

/** A job's events on one clock, with each receive's send. */
final class Timeline {
  /** The version of both kinds of trace file. */
  static final int FORMAT = 1;

  /** {@code track} is a place in {@link #tracks}. */
  record Send(int track, Message message) {}

  private record Stream(int process, int destination) {}

  final JobRecord record;

  /** By rank, and then by replica. */
  final List<Track> tracks = new ArrayList<>();

  final long clockErrorNanos;

  /** By their numbers. */
  private final Map<Stream, Map<Long, Send>> sends = new HashMap<>();

  Timeline(JobRecord record) throws ProtocolException {
    this.record = record;
    long error = 0;
    for (ProcessRecord process : record.all()) {
      Track track = new Track(process, record.timeOf(process));
      for (Message message : track.messages) {
        if (message.isSend()) {
          sends
              .computeIfAbsent(new Stream(process.process, message.peer()), _ -> new HashMap<>())
              .putIfAbsent(message.number(), new Send(tracks.size(), message));
        }
      }
      tracks.add(track);
      error = Math.max(error, record.clockErrorOf(process));
    }
    clockErrorNanos = error;
  }

  /** Null if that was not recorded, as for a message from another job. */
  @Nullable Send sendOf(Track receiver, Message receive) {
    JobShape shape = record.job.shape();
    if (receive.peer() >= shape.ranks()) {
      return null;
    }
    int sender = shape.process(receive.peer(), receive.feeder());
    Send send =
        sends
            .getOrDefault(new Stream(sender, receiver.record.rank), Map.of())
            .get(receive.number());
    // A message may have come from a replica that was lost before the receive took it.
    return send != null && send.message().time() <= receive.time() + 2 * clockErrorNanos
        ? send
        : null;
  }

  /** What the trace lacks, in sentences for the user. */
  List<String> caveats() {
    long dropped = 0;
    long fullAt = Long.MAX_VALUE;
    boolean isAnyRecorded = false;
    for (Track track : tracks) {
      Totals totals = track.record.totals;
      isAnyRecorded |= totals != null;
      if (totals != null && totals.droppedEvents() > 0) {
        dropped += totals.droppedEvents();
        fullAt = Math.min(fullAt, track.fullAt);
      }
    }
    if (!isAnyRecorded) {
      return List.of(
          "the trace has no calls, since no process called Init on Hawser; a native program needs"
              + " --mpi hawser");
    } else if (dropped == 0) {
      return List.of();
    }
    return List.of(
        "the trace lacks %s events from %s on, since each process has room for %s; its totals are whole"
            .formatted(Units.count(dropped), Units.time(fullAt), Units.count(record.maxEvents())));
  }
}
