package org.hawser.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.programs.Chores.FAILED;
import static org.hawser.system.programs.Chores.content;
import static org.hawser.system.programs.Chores.digest;
import static org.hawser.system.programs.Chores.mix;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Generates a program of chores, and works out in one thread what it must print and leave. Each
 * chore prints its result, which also goes into the rank's state, and from there into all that the
 * rank writes and sends. Only times and random numbers are taken from the output.
 *
 * <p>Each rank works in one folder at a time, and moves on to the next after a sum. All append to
 * one log, and race for exclusive names.
 */
final class ChoreModel {
  private static final byte[] FOLDER = {};
  private static final String LOG = "log";
  private static final byte[] TICK = "tick\n".getBytes(UTF_8);
  private static final List<String> ALONE =
      List.of(
          ("clock clock draw write append append create update replace rename remove mkdir size"
                  + " read list hold put put get log log tick tick")
              .split(" "));

  private record Chore(int rank, String name, String path, String other, int number) {}

  private final int ranks;
  private final List<Chore> chores = new ArrayList<>();

  private final Map<String, byte[]> files = new TreeMap<>();
  private final Map<Integer, byte[]> held = new HashMap<>();
  private final Map<Integer, List<String>> logged = new HashMap<>();
  private final Map<Integer, Long> latestTimes = new HashMap<>();
  private final Set<Long> draws = new HashSet<>();

  ChoreModel(Random random, int ranks, int rounds) {
    this.ranks = ranks;
    for (int rank = 0; rank < ranks; rank++) {
      chores.add(new Chore(rank, "mkdir", "d" + rank, "-", 0));
      chores.add(new Chore(rank, "hold", "held" + rank, "-", 0));
    }
    int turn = 0;
    for (int round = 0; round < rounds; round++) {
      for (int rank = 0; rank < ranks; rank++) {
        for (int i = random.nextInt(round == 0 || round == rounds - 1 ? 120 : 24); i > 0; i--) {
          chores.add(alone(random, rank, "d" + (rank + turn) % ranks));
        }
      }
      String together = List.of("sum", "race", "pass").get(random.nextInt(3));
      together = round == 0 ? "init" : round >= rounds - 2 ? "finalize" : together;
      for (int rank = 0; rank < ranks && round < rounds - 1; rank++) {
        chores.add(new Chore(rank, together, "prize" + round, "-", round));
      }
      turn += together.equals("sum") ? 1 : 0;
    }
  }

  private static Chore alone(Random random, int rank, String folder) {
    String name = ALONE.get(random.nextInt(ALONE.size()));
    String place = folder + (random.nextInt(4) == 0 ? "/sub" : "");
    String file = place + "/f" + random.nextInt(4);
    int size = random.nextInt(random.nextInt(12) == 0 ? 150_000 : 300);
    return switch (name) {
      case "mkdir" -> new Chore(rank, name, folder + "/sub", "-", 0);
      case "remove" ->
          new Chore(rank, name, random.nextInt(4) == 0 ? folder + "/sub" : file, "-", 0);
      case "list" -> new Chore(rank, name, place, "-", 0);
      case "replace" -> new Chore(rank, name, file, place, size);
      case "hold" -> new Chore(rank, name, "held" + rank, "-", 0);
      case "log" -> new Chore(rank, name, LOG, "-", 0);
      default -> new Chore(rank, name, file, folder + "/f" + random.nextInt(4), size);
    };
  }

  List<String> program() {
    return chores.stream()
        .map(c -> c.rank + " " + c.name + " " + c.path + " " + c.other + " " + c.number)
        .toList();
  }

  /** Call it once, before {@link #checkFiles}. */
  void checkOutput(List<String> lines) {
    assertThat(lines.size()).as("lines").isEqualTo(chores.size());
    Map<Integer, Queue<Long>> printed = new HashMap<>();
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      printed
          .computeIfAbsent(Integer.valueOf(words[0]), _ -> new ArrayDeque<>())
          .add(Long.valueOf(words[1]));
    }
    long[] states = new long[ranks];
    Arrays.setAll(states, rank -> rank);
    long[] atMeeting = states;
    for (int i = 0; i < chores.size(); i++) {
      Chore chore = chores.get(i);
      atMeeting = chore.rank == 0 ? states.clone() : atMeeting;
      long result = printed.get(chore.rank).remove();
      assertThat(result)
          .as("line %d, %s", i + 1, chore)
          .isEqualTo(expect(chore, states[chore.rank], atMeeting, result));
      states[chore.rank] = mix(states[chore.rank], result);
    }
  }

  private long expect(Chore chore, long state, long[] atMeeting, long printed) {
    byte[] old = files.get(chore.path);
    byte[] data = content(state, chore.number);
    return switch (chore.name) {
      case "init", "finalize" -> 0;
      case "clock" -> checkTime(2 * chore.rank + chore.number % 2, printed);
      case "draw" -> draws.add(printed) ? printed : ~printed;
      case "write", "replace" -> put(chore.path, data);
      case "append" -> put(chore.path, old == null ? data : overwrite(old, old.length, data));
      case "tick" -> put(chore.path, old == null ? TICK : overwrite(old, old.length, TICK));
      case "create" -> old == null ? put(chore.path, data) : FAILED;
      case "update" -> old == null ? FAILED : put(chore.path, overwrite(old, old.length / 2, data));
      case "rename" -> old == null ? FAILED : put(chore.other, files.remove(chore.path));
      case "remove" ->
          namesIn(chore.path).findAny().isEmpty() && files.remove(chore.path) != null ? 0 : FAILED;
      case "mkdir" -> old == null ? put(chore.path, FOLDER) : FAILED;
      case "size" -> old == null ? FAILED : old.length;
      case "read" -> old == null ? FAILED : digest(old);
      case "list" ->
          old == null
              ? FAILED
              : namesIn(chore.path).mapToLong(name -> digest(name.getBytes(UTF_8)) >>> 8).sum();
      case "hold", "put" -> {
        byte[] before = chore.name.equals("hold") ? data : held.get(chore.rank);
        held.put(chore.rank, overwrite(before, before.length, data));
        yield 0;
      }
      case "get" -> digest(held.get(chore.rank));
      case "log" -> {
        logged.computeIfAbsent(chore.rank, _ -> new ArrayList<>()).add(chore.rank + " " + state);
        yield 0;
      }
      case "race" -> 1 + put(chore.path, chore.number % 2 == 0 ? new byte[0] : FOLDER);
      case "sum" -> Arrays.stream(atMeeting).map(each -> each >>> 8).sum();
      case "pass" -> atMeeting[(chore.rank + ranks - 1) % ranks];
      default -> throw new IllegalArgumentException(chore.name);
    };
  }

  /** A clock neither stands still nor jumps. No run takes two minutes. */
  private long checkTime(int clock, long nanos) {
    Long before = latestTimes.put(clock, nanos);
    return before == null ? nanos : Math.clamp(nanos, before + 1, before + 120_000_000_000L);
  }

  private long put(String path, byte[] content) {
    if (path.contains("/") && !files.containsKey(path.substring(0, path.lastIndexOf('/')))) {
      return FAILED;
    }
    files.put(path, content);
    return 0;
  }

  private static byte[] overwrite(byte[] old, int at, byte[] data) {
    byte[] all = Arrays.copyOf(old, Math.max(old.length, at + data.length));
    System.arraycopy(data, 0, all, at, data.length);
    return all;
  }

  private Stream<String> namesIn(String folder) {
    return files.keySet().stream()
        .filter(path -> path.matches(folder + "/[^/]*"))
        .map(path -> path.substring(folder.length() + 1));
  }

  @SuppressWarnings("ReferenceEquality") // One array stands for every folder.
  void checkFiles(Path top) throws IOException {
    Map<String, Long> expected = new TreeMap<>();
    files.forEach((path, content) -> expected.put(path, content == FOLDER ? -1 : digest(content)));
    Map<String, Long> found = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(top)) {
      for (Path path : tree.skip(1).toList()) {
        boolean isFile = Files.isRegularFile(path);
        found.put(top.relativize(path).toString(), isFile ? digest(Files.readAllBytes(path)) : -1);
      }
    }
    found.remove(LOG);
    assertThat(found).isEqualTo(expected);
    Map<Integer, List<String>> lines = new HashMap<>();
    for (String line : Files.readAllLines(top.resolve(LOG))) {
      lines.computeIfAbsent(line.charAt(0) - '0', _ -> new ArrayList<>()).add(line);
    }
    assertThat(lines).isEqualTo(logged);
  }
}
