package org.hawser.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.pmi.Exchange;
import org.hawser.internal.pmi.JobSecret;
import org.hawser.internal.transport.shm.CopyStyle;
import org.hawser.internal.transport.shm.Descriptors;
import org.hawser.internal.transport.shm.HostSettings;
import org.hawser.internal.transport.tcp.Interfaces;
import org.hawser.internal.wire.Wiring;
import org.jspecify.annotations.Nullable;

/** What {@code hawser run} would tell a rank, found out through another launcher's store. */
final class Rendezvous implements Registry, Closeable {
  private static final String INTERFACES_VARIABLE = "HAWSER_INTERFACES";
  private static final String PORTS_VARIABLE = "HAWSER_PORTS";
  private static final int PATIENCE_MILLIS = 10_000;
  private static final String HOST = "host";
  private static final String SEED = "seed";
  private static final String MEMORY = "memory";
  private static final String ADDRESS = "address";

  private final Exchange exchange;
  private final FailureHandler failures;
  private final int self;

  /** A host's number is its lowest rank. */
  private final int[] hostByRank;

  private final int[] wordByRank;
  private final byte[][] endpoints;
  private final CountDownLatch haveEndpoints = new CountDownLatch(1);
  private @Nullable RandomAccessFile memory;
  private long seed;

  Rendezvous(Exchange exchange, FailureHandler failures) throws IOException {
    int size = exchange.size();
    this.self = exchange.rank();
    if (self < 0 || self >= size || size > JobShape.MAX_PROCESSES) {
      throw new IOException(
          "the launcher names rank " + self + " of " + size + ", which no job here can have");
    }
    this.exchange = exchange;
    this.failures = failures;
    this.hostByRank = new int[size];
    this.wordByRank = new int[size];
    this.endpoints = new byte[size][];
  }

  /** The first half, for all ranks. A secret is made only if sockets will need one. */
  ProcessEngine.Plan plan(boolean alwaysNeedsSecret) throws IOException {
    findHosts();
    ByteBuffer numbers = ByteBuffer.wrap(exchange.read(0, SEED, 2 * Long.BYTES));
    seed = numbers.getLong();
    Wiring wiring = wiring(numbers.getLong());
    int neighbors = 0;
    for (int host : hostByRank) {
      neighbors += host == hostByRank[self] ? 1 : 0;
    }
    if (neighbors > 1 && hostByRank[self] == self) {
      exchange.post(MEMORY, createMemory().toString().getBytes(UTF_8));
    }
    byte[] secret = null;
    if (alwaysNeedsSecret || neighbors < hostByRank.length) {
      secret = JobSecret.agree(exchange);
    } else {
      exchange.fence();
    }
    String file = neighbors > 1 ? new String(exchange.read(hostByRank[self], MEMORY), UTF_8) : null;
    return new ProcessEngine.Plan(
        JobShape.uniform(hostByRank.length, 1), self, wiring, file, secret, false);
  }

  /**
   * The second half, once the engine has started. It reads every address now, since PMI-1 answers
   * nothing while a rank waits in the fence of {@code Finalize}.
   */
  void complete() throws IOException {
    exchange.fence();
    for (int rank = 0; rank < endpoints.length; rank++) {
      if (hostByRank[rank] != hostByRank[self]) {
        endpoints[rank] = exchange.read(rank, ADDRESS);
      }
    }
    haveEndpoints.countDown();
  }

  long seed() {
    return seed;
  }

  private void findHosts() throws IOException {
    byte[] identity = hostIdentity().getBytes(UTF_8);
    exchange.post(
        HOST,
        ByteBuffer.allocate(Integer.BYTES + identity.length)
            .putInt(OwnMachine.REPRESENTATION.word())
            .put(identity)
            .array());
    if (self == 0) {
      byte[] numbers = new byte[2 * Long.BYTES];
      ThreadLocalRandom.current().nextBytes(numbers);
      exchange.post(SEED, numbers);
    }
    exchange.fence();
    Map<String, Integer> firstRanks = new HashMap<>();
    for (int rank = 0; rank < hostByRank.length; rank++) {
      ByteBuffer host = ByteBuffer.wrap(exchange.read(rank, HOST));
      wordByRank[rank] = host.remaining() < Integer.BYTES ? MachineWord.NONE : host.getInt();
      String flaw = MachineWord.flawOfProcess(wordByRank[rank]);
      if (flaw != null) {
        throw new IOException(MachineWord.describeFlaw(wordByRank[rank], rank, flaw));
      }
      Integer first = firstRanks.putIfAbsent(UTF_8.decode(host).toString(), rank);
      hostByRank[rank] = first == null ? rank : first;
    }
  }

  /** Equal for processes that can open each other's descriptors, which containers may prevent. */
  private static String hostIdentity() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
          + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
          + Files.readSymbolicLink(Path.of("/proc/self/ns/user"));
    } catch (IOException withoutProc) {
      return UUID.randomUUID().toString();
    }
  }

  /** Without a name, the memory goes when its last user does, however that happens. */
  private Path createMemory() throws IOException {
    Path inMemory = Path.of("/dev/shm");
    Path file =
        Files.isWritable(inMemory)
            ? Files.createTempFile(inMemory, "hawser-", ".memory")
            : Files.createTempFile("hawser-", ".memory");
    try {
      memory = new RandomAccessFile(file.toFile(), "rw");
      Path descriptor = Descriptors.of(file);
      if (descriptor == null) {
        throw new IOException("/proc does not show this process's open files");
      }
      new HostSettings(Cores.ofJob(), CopyStyle.USUAL).write(descriptor.toString());
      return descriptor;
    } finally {
      Files.delete(file);
    }
  }

  private Wiring wiring(long jobId) throws IOException {
    String interfaces = System.getenv().getOrDefault(INTERFACES_VARIABLE, "");
    try {
      Interfaces.checkSyntax(interfaces);
    } catch (IllegalArgumentException e) {
      throw new IOException(INTERFACES_VARIABLE + ": " + e.getMessage(), e);
    }
    String ports = System.getenv(PORTS_VARIABLE);
    int dash = ports == null ? -1 : ports.indexOf('-');
    int first = ports == null ? 0 : port(ports.substring(0, Math.max(dash, 0)));
    int last = ports == null ? 0 : port(ports.substring(dash + 1));
    if (ports != null && (first < 1 || last < first || last > Character.MAX_VALUE)) {
      throw new IOException(PORTS_VARIABLE + " must be a range like 50000-50100, not " + ports);
    }
    return new Wiring(jobId, hostByRank, LinkChoice.AUTO, interfaces, first, last, PATIENCE_MILLIS);
  }

  private static int port(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  @Override
  public void publish(byte[] ownEndpoint) throws IOException {
    // Later, a job on one host opens a port only for other jobs, which do not read this store.
    if (haveEndpoints.getCount() > 0) {
      exchange.post(ADDRESS, ownEndpoint);
    }
  }

  @Override
  public byte[] lookUp(int process) throws IOException, InterruptedException {
    haveEndpoints.await();
    if (endpoints[process] == null) {
      throw new IOException("it shares this host, and has no address");
    }
    return endpoints[process];
  }

  @Override
  public List<byte[]> meetTwins() {
    throw new UnsupportedOperationException("only Hawser's launcher starts replicas");
  }

  @Override
  public void askToCall(int process, long purpose) {
    throw new IllegalStateException("only hawser run makes jobs that have private processes");
  }

  @Override
  public int machineWordOf(int rank) {
    return wordByRank[rank];
  }

  @Override
  public boolean knowsAllMachines() {
    return true;
  }

  @Override
  public void reportUnreachable(int process, String cause) {
    throw failures.fail("rank " + self + " cannot reach rank " + process + " (" + cause + ")");
  }

  /** There is no launcher that could say it once for all, so each host's first rank does. */
  @Override
  public void warn(String text) {
    if (hostByRank[self] == self) {
      System.err.println("hawser: " + text);
    }
  }

  /** After {@link #complete}, when every rank has opened the memory. */
  @Override
  public void close() throws IOException {
    if (memory != null) {
      memory.close();
    }
  }
}
