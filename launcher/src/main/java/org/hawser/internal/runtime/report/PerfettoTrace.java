package org.hawser.internal.runtime.report;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import org.hawser.internal.recording.Events;
import org.hawser.internal.recording.Events.Call;
import org.hawser.internal.recording.Events.Message;
import org.hawser.internal.recording.Totals;

/** Writes a timeline in Chrome's trace-event format, one event on each line. */
final class PerfettoTrace {
  private final Timeline timeline;
  private final Writer out;

  /** Numbers the sends that have a receive. */
  private final IdentityHashMap<Message, Integer> flows = new IdentityHashMap<>();

  private String separator = "\n";

  private PerfettoTrace(Timeline timeline, Writer out) {
    this.timeline = timeline;
    this.out = out;
  }

  static void write(Timeline timeline, Writer out) throws IOException {
    new PerfettoTrace(timeline, out).writeAll();
  }

  private void writeAll() throws IOException {
    for (Track track : timeline.tracks) {
      for (Message message : track.messages) {
        Timeline.Send send = message.isSend() ? null : timeline.sendOf(track, message);
        if (send != null) {
          flows.putIfAbsent(send.message(), flows.size() + 1);
        }
      }
    }
    out.write("{\"traceEvents\":[");
    for (int place = 0; place < timeline.tracks.size(); place++) {
      writeTrack(timeline.tracks.get(place), place + 1);
    }
    out.write("\n],\"displayTimeUnit\":\"ns\",\"otherData\":" + TraceFacts.ofJob(timeline) + "}\n");
  }

  private void writeTrack(Track track, int pid) throws IOException {
    ProcessRecord record = track.record;
    String name = timeline.record.job.shape().describe(record.process);
    describe("process_name", pid, 0, "name", name + " on " + record.host);
    describe("process_sort_index", pid, 0, "sort_index", pid);
    BitSet lanes = new BitSet();
    lanes.set(0);
    for (Call call : track.calls) {
      lanes.set(call.lane());
      writeCall(track.callTotals().get(call.call()), call, pid);
    }
    for (int lane : lanes.stream().toArray()) {
      describe("thread_name", pid, lane, "name", lane == 0 ? "MPI" : "MPI, lane " + lane);
    }
    for (Message message : track.messages) {
      writeMessage(track, message, pid);
    }
    if (record.startedAt != ProcessRecord.NEVER) {
      mark("started", record.startedAt, pid, "p");
    }
    if (record.replacedAt != ProcessRecord.NEVER) {
      mark(name + " was replaced", record.replacedAt, pid, "g");
    }
    for (long time : pid == 1 ? timeline.record.checkpointsAt : List.<Long>of()) {
      mark("checkpoint", time, pid, "g");
    }
    if (track.fullAt != ProcessRecord.NEVER) {
      mark("no room for more events", track.fullAt, pid, "p");
    }
    if (record.isLost()) {
      mark(name + " " + record.loss, record.endedAt, pid, "g");
    }
    if (record.endedAt != ProcessRecord.NEVER) {
      mark(record.isLost() ? "lost" : "exited", record.endedAt, pid, "p");
    }
  }

  private void writeCall(Totals.OfCall what, Call call, int pid) throws IOException {
    Json.Fields event =
        event("X", what.name(), pid, call.lane())
            .put("cat", what.kind().name().toLowerCase(Locale.ROOT))
            .put("ts", micros(call.start()))
            .put("dur", micros(call.end() - call.start()));
    if (call.count() == Track.UNFINISHED) {
      event.put("args", new Json.Fields().put("unfinished", true));
    } else if (call.count() > 1) {
      event.put("args", new Json.Fields().put("calls", call.count()));
    }
    add(event);
  }

  /** A slice without duration, since an arrow must start and end at a slice. */
  private void writeMessage(Track track, Message message, int pid) throws IOException {
    Json.Fields details =
        new Json.Fields()
            .put(message.isSend() ? "to" : "from", message.peer())
            .put("bytes", message.bytes())
            .put("communicator", message.communicator());
    if (message.tag() >= 0) {
      details.put("tag", message.tag());
    }
    Timeline.Send send = message.isSend() ? null : timeline.sendOf(track, message);
    // An arrow cannot point back in time, as the error between two hosts' clocks might have it.
    long time = send == null ? message.time() : Math.max(message.time(), send.message().time() + 1);
    Json.Fields event =
        event("X", message.isSend() ? "sent" : "received", pid, 0)
            .put("cat", "message")
            .put("ts", micros(time))
            .put("dur", 0)
            .put("args", details);
    Integer flow = flows.get(send == null ? message : send.message());
    if (flow != null) {
      event.put("bind_id", flow).put(message.isSend() ? "flow_out" : "flow_in", true);
    }
    add(event);
  }

  private void describe(String what, int pid, int lane, String key, Object value)
      throws IOException {
    add(event("M", what, pid, lane).put("args", new Json.Fields().put(key, value)));
  }

  /** {@code scope} is "p" for a mark on the process, and "g" for one across the job. */
  private void mark(String name, long time, int pid, String scope) throws IOException {
    add(event("i", name, pid, 0).put("cat", "process").put("ts", micros(time)).put("s", scope));
  }

  private static Json.Fields event(String phase, String name, int pid, int lane) {
    return new Json.Fields()
        .put("ph", phase)
        .put("name", name)
        .put("pid", pid)
        .put("tid", pid * Events.MAX_LANES + lane);
  }

  private static BigDecimal micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3);
  }

  private void add(Json.Fields event) throws IOException {
    out.write(separator + event);
    separator = ",\n";
  }
}
