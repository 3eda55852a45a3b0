package org.hawser.internal.runtime.report;

import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.recording.Totals;
import org.hawser.internal.recording.Totals.Volume;

/** What a trace holds beside its events. Times are nanoseconds since the job's start. */
final class TraceFacts {
  private TraceFacts() {}

  static Json.Fields ofJob(Timeline timeline) {
    JobRecord record = timeline.record;
    return new Json.Fields()
        .put("hawserTraceFormat", Timeline.FORMAT)
        .put("command", record.job.command())
        .put("started", record.started.toString())
        .put("duration", record.durationNanos)
        .put("ranks", record.byRank.size())
        .put("exitCode", record.exitCode)
        .put("ending", record.ending)
        .put("checkpoints", record.checkpointsAt)
        .put("resumed", record.resumed)
        .put("clockError", timeline.clockErrorNanos)
        .put("caveats", timeline.caveats());
  }

  /** A time of -1 is that of something that did not happen. */
  static Json.Fields ofProcess(Track track, JobRecord job) {
    ProcessRecord record = track.record;
    Json.Fields facts =
        new Json.Fields()
            .put("rank", record.rank)
            .put("replica", record.replica)
            .put("host", record.host)
            .put("speaksForRank", job.speakerOf(record.rank).equals(record))
            .put("started", record.startedAt)
            .put("ended", record.endedAt)
            .put("loss", record.loss)
            .put("replaced", record.replacedAt)
            .put("full", track.fullAt);
    List<Object> calls = new ArrayList<>();
    for (Totals.OfCall call : track.callTotals()) {
      calls.add(
          new Json.Fields()
              .put("name", call.name())
              .put("kind", call.kind().name())
              .put("count", call.count())
              .put("time", call.nanos()));
    }
    List<Object> outline = new ArrayList<>();
    for (ProcessRecord.Sample sample : record.samples) {
      outline.add(List.of(track.time.applyAsLong(sample.time()), sample.nanosByKind()));
    }
    Totals totals = record.totals;
    if (totals != null) {
      facts
          .put("from", track.time.applyAsLong(totals.start()))
          .put("to", track.time.applyAsLong(totals.end()))
          .put("run", totals.runNanos())
          .put("busy", totals.busyNanos());
    }
    return facts.put("calls", calls).put("outline", outline);
  }

  /** Each cell that is not empty, as its row, its column, its messages and its bytes. */
  static List<List<Long>> matrix(JobRecord job) {
    int ranks = job.byRank.size();
    int perRow = Totals.ranksPerColumn(ranks);
    List<List<Long>> cells = new ArrayList<>();
    for (int first = 0; first < ranks; first += perRow) {
      long[] messages = new long[Totals.MAX_COLUMNS];
      long[] bytes = new long[Totals.MAX_COLUMNS];
      for (int rank = first; rank < Math.min(first + perRow, ranks); rank++) {
        Totals totals = job.speakerOf(rank).totals;
        List<Volume> sent = totals == null ? List.of() : totals.sentByColumn();
        for (int column = 0; column < sent.size(); column++) {
          messages[column] += sent.get(column).messages();
          bytes[column] += sent.get(column).bytes();
        }
      }
      long row = first / perRow;
      for (int column = 0; column < messages.length; column++) {
        if (messages[column] > 0) {
          cells.add(List.of(row, (long) column, messages[column], bytes[column]));
        }
      }
    }
    return cells;
  }
}
