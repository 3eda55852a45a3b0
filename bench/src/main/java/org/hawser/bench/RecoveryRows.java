package org.hawser.bench;

import java.util.List;

/** What it costs a job to have a replica replaced, or a checkpoint taken. */
final class RecoveryRows {
  private static final int ROUNDS = 3;

  private RecoveryRows() {}

  static List<Row> rows(Programs programs) {
    Series replacement = series(programs, List.of("--replicas", "2"), "process-replaced");
    Series checkpoints =
        series(
            programs,
            List.of("--checkpoint", programs.work() + "/saved", "--checkpoint-every", "1"),
            "checkpoint");
    return List.of(
        replacement
            .row("500 MB in each rank: peers' pause for a replacement", "s", 1, "pause")
            .inAtMost(ROUNDS),
        replacement
            .row("500 MB in each rank: until protection is back", "s", 5, "back")
            .inAtMost(ROUNDS),
        checkpoints
            .row("500 MB in each rank: pause for a checkpoint", "s", 0.3, "pause")
            .inAtMost(ROUNDS));
  }

  private static Series series(Programs programs, List<String> options, String awaited) {
    String events = programs.work() + "/events";
    Launch launch =
        Programs.launch("Hawser", "./hawser run -np 2 --events", events)
            .with(options)
            .with(List.of("-cp", programs.work(), "org.hawser.bench.Recovery", events, awaited));
    return new Series(launch, List.of());
  }
}
