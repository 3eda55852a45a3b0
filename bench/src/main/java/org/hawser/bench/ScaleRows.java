package org.hawser.bench;

import java.util.ArrayList;
import java.util.List;
import org.hawser.bench.Matching.Case;

/** What must stay small however long, crowded or wide a job is, and when a replica dies. */
final class ScaleRows {
  private static final String PLAIN = "-np 2";
  private static final String REPLICATED = "-np 2 --replicas 2";
  private static final int FEW_ROUNDS = 3;

  private final Programs programs;

  private ScaleRows(Programs programs) {
    this.programs = programs;
  }

  static List<Row> rows(Programs programs) {
    return new ScaleRows(programs).rows();
  }

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    rows.add(pause("leader", 0));
    rows.add(pause("follower", 1));
    rows.add(waiting("in shared memory", PLAIN, 1));
    rows.add(waiting("with replicas", REPLICATED + " --no-check-twins", 2));
    rows.add(waiting("over TCP", PLAIN + " --link tcp", 1));
    rows.add(growth("live heap", "heap", 1));
    rows.add(growth("resident memory", "resident", 16));
    Series plain = crowded(PLAIN, 2);
    rows.add(matching(plain, "messages from another source", Case.OTHER_SOURCE));
    rows.add(matching(plain, "messages with other tags", Case.OTHER_TAGS));
    rows.add(matching(plain, "messages with other tags, by wildcard", Case.WILDCARD));
    rows.add(matching(plain, "posted receives, half of them wildcards", Case.POSTED));
    rows.add(matching(crowded(REPLICATED, 3), "of each, by wildcard, with replicas", Case.ALL));
    Launch wide = programs.hawser("-np 64", "SharedMemoryUse");
    rows.add(alone("Shared memory after an alltoall of 64 ranks", "MB", 512, wide, 1));
    return rows;
  }

  private Row pause(String role, int replica) {
    Figure longest =
        new Survey(programs.hawser(REPLICATED + " --no-replace", "Failover " + replica), 3);
    return alone("Survivors' pause after `kill -9` of a " + role, "ms", 100, longest, FEW_ROUNDS);
  }

  private Row waiting(String how, String options, int replicas) {
    Figure share = new Survey(programs.hawser(options, "LongWait"), replicas);
    return alone("A rank that has waited a second, " + how, "% of a core", 2, share, 1);
  }

  private Row growth(String what, String kind, double target) {
    // By default even a full collection leaves some garbage in place.
    String options = REPLICATED + " -XX:MarkSweepDeadRatio=0";
    Figure growth = new Survey(programs.hawser(options, "Endurance " + kind), 4);
    String name = "Growth of " + what + " over 10 million messages with replicas";
    return alone(name, "MB", target, growth, 1);
  }

  private Series crowded(String options, double warmSeconds) {
    return new Series(
        programs.hawser(options, "Matching 100000 " + warmSeconds),
        List.of(programs.hawser(options, "Matching 0 " + warmSeconds).called("past none")));
  }

  private static Row matching(Series series, String crowd, Case kind) {
    return series
        .row("Matching past 100,000 " + crowd, "µs", 1.25, kind.name())
        .inAtMost(FEW_ROUNDS);
  }

  private static Row alone(String name, String unit, double target, Figure figure, int rounds) {
    return new Row(name, unit, target, figure, List.of()).inAtMost(rounds);
  }
}
