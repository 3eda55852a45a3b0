package org.hawser.system.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import mpi.MPI;

/** Runs a program that {@code ChoreModel} has generated and explains. chores.c does the same. */
public final class Chores {
  public static final long FAILED = -1;

  private final int rank = Integer.parseInt(System.getenv("HAWSER_RANK"));
  private long state = rank;
  private FileOutputStream log;
  private RandomAccessFile held;

  public static void main(String[] args) throws Exception {
    Chores chores = new Chores();
    int done = 0;
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      String[] words = line.split(" ", -1);
      if (Integer.parseInt(words[0]) == chores.rank) {
        long result;
        try {
          int number = Integer.parseInt(words[4]);
          result = chores.run(words[1], Path.of(words[2]), Path.of(words[3]), number);
        } catch (IOException e) {
          result = FAILED;
        }
        System.out.println(chores.rank + " " + result + " " + done++);
        chores.state = mix(chores.state, result);
      }
    }
  }

  public static long mix(long state, long value) {
    long mixed = (state ^ value) * 0x9E3779B97F4A7C15L + 1;
    return mixed ^ (mixed >>> 31);
  }

  public static byte[] content(long state, int size) {
    byte[] bytes = new byte[size];
    for (int i = 0; i < size; i++) {
      bytes[i] = (byte) mix(state, i);
    }
    return bytes;
  }

  public static long digest(byte[] bytes) {
    long digest = bytes.length;
    for (byte each : bytes) {
      digest = mix(digest, Byte.toUnsignedInt(each));
    }
    return digest >>> 1;
  }

  private long run(String chore, Path path, Path other, int number) throws Exception {
    switch (chore) {
      case "init" -> MPI.Init(new String[0]);
      case "finalize" -> MPI.Finalize();
      case "clock" -> {
        return number % 2 == 0
            ? System.nanoTime()
            : ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
      }
      case "draw" -> {
        return draw(number);
      }
      case "write" -> Files.write(path, content(state, number));
      case "append" -> Files.write(path, content(state, number), CREATE, APPEND);
      case "tick" -> Files.writeString(path, "tick\n", CREATE, APPEND);
      case "create" -> Files.write(path, content(state, number), CREATE_NEW);
      case "update" -> {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
          file.write(ByteBuffer.wrap(content(state, number)), file.size() / 2);
        }
      }
      case "replace" -> {
        Path draft = Files.createTempFile(other, "draft", null);
        Files.write(draft, content(state, number));
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
      }
      case "rename" -> Files.move(path, other, StandardCopyOption.ATOMIC_MOVE);
      case "remove" -> Files.delete(path);
      case "mkdir" -> Files.createDirectory(path);
      case "size" -> {
        return Files.size(path);
      }
      case "read" -> {
        return digest(Files.readAllBytes(path));
      }
      case "list" -> {
        return list(path.toFile());
      }
      case "hold" -> hold(path);
      case "put" -> held.write(content(state, number));
      case "get" -> {
        byte[] all = new byte[(int) held.length()];
        held.seek(0);
        held.readFully(all);
        return digest(all);
      }
      case "log" -> {
        log = log == null ? new FileOutputStream(path.toFile(), true) : log;
        log.write((rank + " " + state + "\n").getBytes(UTF_8));
      }
      case "race" -> {
        File prize = path.toFile();
        return sum((number % 2 == 0 ? prize.createNewFile() : prize.mkdir()) ? 1 : 0);
      }
      case "sum" -> {
        return sum(state >>> 8);
      }
      case "pass" -> {
        long[] got = new long[1];
        int next = (rank + 1) % MPI.COMM_WORLD.getSize();
        MPI.COMM_WORLD.sendRecv(
            new long[] {state},
            1,
            MPI.LONG,
            next,
            number,
            got,
            1,
            MPI.LONG,
            MPI.ANY_SOURCE,
            number);
        return got[0];
      }
      default -> throw new IllegalArgumentException(chore);
    }
    return 0;
  }

  private static long draw(int way) {
    return switch (way % 4) {
      case 0 -> new Random().nextLong();
      case 1 -> Double.doubleToLongBits(Math.random());
      case 2 -> ThreadLocalRandom.current().nextLong();
      default -> UUID.randomUUID().getLeastSignificantBits();
    };
  }

  private static long list(File folder) {
    String[] names = folder.list();
    long sum = 0;
    for (String name : names == null ? new String[0] : names) {
      sum += digest(name.getBytes(UTF_8)) >>> 8;
    }
    return names == null ? FAILED : sum;
  }

  private void hold(Path scratch) throws IOException {
    if (held != null) {
      held.close();
    }
    held = new RandomAccessFile(scratch.toFile(), "rw");
    Files.delete(scratch);
  }

  private static long sum(long value) throws Exception {
    long[] sum = {value};
    MPI.COMM_WORLD.allReduce(sum, 1, MPI.LONG, MPI.SUM);
    return sum[0];
  }
}
