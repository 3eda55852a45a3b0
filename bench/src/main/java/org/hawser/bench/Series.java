package org.hawser.bench;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * The launches of Hawser and its peers that each measure several things in turn, which spares
 * starting and warming a job for every row. They measure only what was announced.
 *
 * <p>A program takes the arguments of one thing after another, and prints a line for each: the
 * figure, and perhaps a digest of its result, on which all the programs must agree.
 */
final class Series {
  /** C fuses multiplications with additions, which changes the last digits. */
  private static final double AGREEMENT = 1e-9;

  private final List<Launch> launches;
  private final List<List<Part>> announced = new ArrayList<>();
  private final Map<String, Double> digests = new HashMap<>();

  Series(Launch hawser, List<Launch> peers) {
    launches = new ArrayList<>(peers);
    launches.addFirst(hawser);
    launches.forEach(_ -> announced.add(new ArrayList<>()));
  }

  Row row(String name, String unit, double target, String arguments) {
    List<Part> parts = new ArrayList<>();
    for (int launch = 0; launch < launches.size(); launch++) {
      parts.add(new Part(launches.get(launch), announced.get(launch), arguments));
    }
    return new Row(name, unit, target, parts.getFirst(), parts.subList(1, parts.size()));
  }

  private final class Part implements Figure {
    private final Launch launch;
    private final List<Part> together;
    private final String arguments;
    private final Queue<Double> unread = new ArrayDeque<>();

    Part(Launch launch, List<Part> together, String arguments) {
      this.launch = launch;
      this.together = together;
      this.arguments = arguments;
    }

    @Override
    public String label() {
      return launch.label();
    }

    @Override
    public void announce() {
      together.add(this);
    }

    @Override
    public double measure() throws IOException, InterruptedException {
      if (unread.isEmpty()) {
        String all = String.join(" ", together.stream().map(part -> part.arguments).toList());
        List<String> lines = launch.with(all).output().lines().toList();
        if (lines.size() != together.size()) {
          throw new IOException(label() + " answered " + all + " with " + lines);
        }
        for (int part = 0; part < lines.size(); part++) {
          together.get(part).take(lines.get(part).split(" ", -1));
        }
      }
      return unread.remove();
    }

    private void take(String[] words) throws IOException {
      unread.add(Double.parseDouble(words[0]));
      if (words.length > 1) {
        double digest = Double.parseDouble(words[1]);
        double first = digests.computeIfAbsent(arguments, _ -> digest);
        if (!(Math.abs(digest / first - 1) < AGREEMENT)) {
          throw new IOException(label() + " got " + digest + ", not " + first + ": " + arguments);
        }
      }
    }
  }
}
