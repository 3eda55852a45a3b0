package org.hawser.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Striping and compression, between two hosts that share networks of 300 and 100 Mbit/s. */
final class SlowNetworkRows {
  private static final String LARGE = "RandomBytes " + (16 << 20) + " ";

  /** The time in which two rails would carry a message together, each at its own speed. */
  private record SumOfRails(Figure first, Figure second) implements Figure {
    @Override
    public String label() {
      return "the sum of each alone";
    }

    @Override
    public double measure() throws IOException, InterruptedException {
      return 1 / (1 / first.measure() + 1 / second.measure());
    }
  }

  private final String work;
  private final TestBed fastFirst = new TestBed("rails", "300mbit", "100mbit");

  SlowNetworkRows(String work) {
    this.work = work;
  }

  List<Row> rows() {
    return List.of(
        rails("300 and 100", fastFirst),
        rails("100 and 300", new TestBed("rails", "100mbit", "300mbit")),
        compression("bucket sort, time in MPI", "s", 0.5, "BucketSort"),
        compression("1 MiB of random bytes", "ms", 1.03, "RandomBytes " + (1 << 20) + " 10"));
  }

  private Row rails(String rates, TestBed bed) {
    Figure alone =
        new SumOfRails(
            run(bed, "", "--interfaces rail0", LARGE + 1),
            run(bed, "", "--interfaces rail1", LARGE + 1));
    Figure both = run(bed, "Hawser", "-np 2", LARGE + 3);
    return new Row("rails of " + rates + " Mbit/s, 16 MiB", "ms", 1.052, both, List.of(alone));
  }

  private Row compression(String name, String unit, double target, String program) {
    return new Row(
        "compression at 100 Mbit/s: " + name,
        unit,
        target,
        run(fastFirst, "Hawser", "--interfaces rail1", program),
        List.of(run(fastFirst, "--compress off", "--interfaces rail1 --compress off", program)));
  }

  private Launch run(TestBed bed, String label, String options, String program) {
    List<String> arguments = new ArrayList<>(List.of("--host", "r1,r2", "-cp", work));
    arguments.addAll(List.of((options + " org.hawser.bench." + program).split(" ", -1)));
    return bed.run(label, "r1", arguments);
  }
}
