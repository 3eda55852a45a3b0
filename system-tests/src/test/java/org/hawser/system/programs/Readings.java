package org.hawser.system.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.management.ManagementFactory;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import mpi.MPI;
import org.hawser.Replicas;

/**
 * Reads what twins must agree on, and sends it to the other rank, so that their data is compared.
 */
public final class Readings {
  private static final int TEXT_BYTES = 1 << 14;
  private static final StringBuilder text = new StringBuilder();

  private enum Colour {
    RED,
    GREEN
  }

  private static final class Plain {}

  private static final class LeadersFirst {}

  private Readings() {}

  public static void main(String[] arguments) throws Exception {
    readAll();
    MPI.Init(arguments);
    Replicas.once(Readings::disturb);
    readAll();
    for (int i = 0; i < 5; i++) {
      note("random", Replicas.seed());
    }
    note("hash", Colour.GREEN.hashCode(), Colour.RED.hashCode(), LeadersFirst.class.hashCode());

    byte[] own = Arrays.copyOf(text.toString().getBytes(UTF_8), TEXT_BYTES);
    byte[] others = new byte[TEXT_BYTES];
    int other = 1 - MPI.COMM_WORLD.getRank();
    MPI.COMM_WORLD.sendRecv(
        own, TEXT_BYTES, MPI.BYTE, other, 0, others, TEXT_BYTES, MPI.BYTE, other, 0);
    if (other == 1) {
      System.out.println(text + new String(others, UTF_8).trim());
    }
    MPI.Finalize();
  }

  /** What one twin alone does must shift nothing. */
  @SuppressWarnings({"ReturnValueIgnored", "CheckReturnValue"})
  private static void disturb() {
    try {
      Selector.open().close();
      new HashSet<>(List.of(new LeadersFirst(), new Plain(), Colour.RED, LeadersFirst.class));
      new Random().nextInt();
      UUID.randomUUID();
      System.nanoTime();
      onAnotherThread(() -> ThreadLocalRandom.current().nextInt());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("JavaUtilDate")
  private static void readAll() throws Exception {
    // Long enough to be compiled.
    long digest = 0;
    for (int i = 0; i < 100_000; i++) {
      digest = 31 * digest + System.nanoTime();
    }
    note(
        "clock",
        digest,
        System.currentTimeMillis(),
        System.class.getMethod("nanoTime").invoke(null));
    note("clock", Instant.now(), LocalDateTime.now(ZoneOffset.UTC));
    note("clock", new Date().getTime(), Calendar.getInstance().getTimeInMillis());
    note("clock", ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
    note("seconds", Instant.now().getEpochSecond());

    note("random", new Random().nextLong());
    note("random", Math.random());
    note("random", ThreadLocalRandom.current().nextLong());
    note("random", new SplittableRandom().nextLong());
    note("random", RandomGenerator.getDefault().nextLong());
    note("random", UUID.randomUUID());
    note("random", SecureRandom.getInstanceStrong().nextLong());
    note("random", onAnotherThread(() -> ThreadLocalRandom.current().nextLong()));
    note("random", onAnotherThread(() -> new Random().nextLong()));
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, 30).boxed().toList());
    Collections.shuffle(numbers);
    note("random", numbers);
    Path file = Files.createTempFile(Path.of("."), "readings", null);
    Files.delete(file);
    note("random", file);

    note("order", Set.copyOf(IntStream.range(0, 100).boxed().toList()));
    note("hash", new Object(), new Plain(), System.identityHashCode(new int[0]));
    note("hash", onAnotherThread(Plain::new), onAnotherThread(() -> new Plain().hashCode()));
    Set<Integer> hashes = new HashSet<>();
    for (int i = 0; i < 20_000; i++) {
      hashes.add(new Plain().hashCode());
    }
    if (hashes.size() < 19_990) {
      throw new AssertionError("only " + hashes.size() + " different hashes");
    }
    note("hash", hashes.hashCode());
  }

  private static Object onAnotherThread(Callable<Object> work) throws Exception {
    FutureTask<Object> task = new FutureTask<>(work);
    new Thread(task).start();
    return task.get();
  }

  private static void note(String kind, Object... values) {
    text.append(kind).append(' ').append(Arrays.toString(values).replaceAll("[\\[\\]]", ""));
    text.append('\n');
  }
}
