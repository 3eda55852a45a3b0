package org.hawser.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Selects rows and prints their table. {@code bench/run} builds and starts it. */
public final class Benchmark {
  private static final int DEFAULT_ROUNDS = 5;
  private static final String USAGE = "bench/run [--main] [--list] [--rounds N] [WORD...]";

  private final Programs programs;
  private final MessageRows messages;
  private final List<String> words = new ArrayList<>();
  private int rounds = DEFAULT_ROUNDS;
  private boolean isMainOnly;
  private boolean isListing;

  private Benchmark(List<String> arguments) {
    programs = new Programs(arguments.removeFirst());
    messages = new MessageRows(programs);
    while (!arguments.isEmpty()) {
      String word = arguments.removeFirst();
      switch (word) {
        case "--main" -> isMainOnly = true;
        case "--list" -> isListing = true;
        case "--rounds" -> {
          if (arguments.isEmpty() || !arguments.getFirst().matches("[1-9]\\d{0,3}")) {
            throw usage("--rounds needs a number from 1 to 9999");
          }
          rounds = Integer.parseInt(arguments.removeFirst());
        }
        default -> {
          if (word.startsWith("--")) {
            throw usage("usage: " + USAGE);
          }
          words.add(word.toLowerCase(Locale.ROOT));
        }
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    System.exit(new Benchmark(new ArrayList<>(List.of(args))).run() ? 0 : 1);
  }

  /** Returns whether every row could be measured. One that fails does not cost the others. */
  private boolean run() throws InterruptedException {
    List<Row> rows = rows().stream().filter(this::isSelected).toList();
    if (rows.isEmpty()) {
      throw usage("no row's name contains any of " + words + "; --list shows the names");
    }
    if (isListing) {
      rows.forEach(row -> System.out.println(row.name()));
      return true;
    }
    rows.forEach(Row::announce);
    System.out.println(Result.HEADER);
    List<Result> results = new ArrayList<>();
    for (Row row : rows) {
      try {
        results.add(row.measure(rounds));
        System.out.println(results.getLast().line());
        messages.meanOfCollectives().after(results).map(Result::line).ifPresent(IO::println);
      } catch (IOException e) {
        System.err.println("bench/run: " + row.name() + ": " + e.getMessage());
      }
    }
    return results.size() == rows.size();
  }

  private boolean isSelected(Row row) {
    return words.isEmpty()
        || words.stream().anyMatch(row.name().toLowerCase(Locale.ROOT)::contains);
  }

  private static AssertionError usage(String problem) {
    System.err.println("bench/run: " + problem);
    System.exit(2);
    return new AssertionError();
  }

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    IntelMpi.find(programs.work()).ifPresent(intel -> rows.addAll(IntelBenchmarkRows.rows(intel)));
    rows.addAll(messages.fromCold());
    rows.addAll(messages.inSharedMemory());
    rows.addAll(messages.overTcp());
    rows.addAll(messages.overLibfabric());
    rows.addAll(TypedRows.rows(programs));
    rows.addAll(KernelRows.againstC(programs));
    rows.addAll(KernelRows.replicated(programs));
    rows.addAll(ScaleRows.rows(programs));
    rows.addAll(RecoveryRows.rows(programs));
    if (!isMainOnly) {
      rows.addAll(messages.inOtherSettings());
      rows.addAll(messages.footprint());
      rows.addAll(CInterfaceRows.rows(programs));
      rows.addAll(JobRate.rows(programs.work()));
      rows.addAll(new SlowNetworkRows(programs.work()).rows());
      rows.addAll(new RelayRows(programs.work()).rows());
    }
    return rows;
  }
}
