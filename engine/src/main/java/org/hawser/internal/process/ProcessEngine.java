package org.hawser.internal.process;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.hawser.internal.core.collective.RankLocations;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.JobView;
import org.hawser.internal.memory.LibcCopy;
import org.hawser.internal.replication.stream.EngineJournalCarrier;
import org.hawser.internal.replication.stream.Limits;
import org.hawser.internal.transport.shm.CopyStyle;
import org.hawser.internal.transport.shm.HostSettings;
import org.hawser.internal.wire.Wiring;
import org.jspecify.annotations.Nullable;

/** An engine with its links and its progress thread, however the process was started. */
final class ProcessEngine {
  /** To copy this much takes about as long as to link the C library's copy. */
  private static final long BYTES_BEFORE_LIBC = 64 << 20;

  /**
   * What a process must know of its job.
   *
   * @param sharedMemory the file that the processes of this host share; null if it is alone there
   * @param secret null if the job's own processes never use TCP
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  record Plan(
      JobShape shape,
      int self,
      Wiring wiring,
      @Nullable String sharedMemory,
      byte @Nullable [] secret,
      boolean checkTwins) {
    int[] processesOnHost() {
      int[] onHost = shape.processes();
      int count = 0;
      for (int process : shape.processes()) {
        if (wiring.hostByProcess()[process] == wiring.hostByProcess()[self]) {
          onHost[count++] = process;
        }
      }
      return Arrays.copyOf(onHost, count);
    }
  }

  final Engine engine;
  final SystemEngineHost host;
  final RankLocations locations;

  /** That of the first view. Contexts are derived from it, at another moment on each rank. */
  final long jobId;

  private final Registry registry;
  private volatile Plan plan;
  private volatile ProcessLinks links;

  ProcessEngine(Plan plan, Registry registry, FailureHandler failures) throws IOException {
    this.plan = plan;
    this.registry = registry;
    this.jobId = plan.wiring.jobId();
    this.host = new SystemEngineHost(failures);
    this.links = link();
    this.locations = new WiredLocations(plan, registry, links.isOnOneHost);
    Limits limits = Limits.forRanks(plan.shape.ranks());
    this.engine = new Engine(plan.shape, plan.self, links.network, limits, plan.checkTwins, host);
    host.onGuestMissed = engine.control()::submitMissOfGuest;
    EngineJournalCarrier journal = engine.hasTwins() ? TwinCalls.openJournal() : null;
    if (journal != null) {
      engine.control().carry(journal);
    }
  }

  private ProcessLinks link() throws IOException {
    HostSettings settings =
        plan.sharedMemory == null
            ? new HostSettings(Runtime.getRuntime().availableProcessors(), CopyStyle.USUAL)
            : HostSettings.read(plan.sharedMemory);
    if (settings.copying().usesLibc()) {
      LibcCopy.useAfter(BYTES_BEFORE_LIBC);
    }
    host.setOversubscribed(plan.processesOnHost().length > settings.cores());
    return new ProcessLinks(plan, settings.copying(), registry, host, this::onListening);
  }

  /** An engine with a twin may come here while it is being made, and gets its thread in start. */
  private void onListening() {
    if (!plan.shape.isProtected()) {
      startProgressThread();
    }
  }

  /** Those of the current view. */
  ProcessLinks links() {
    return links;
  }

  /** Where this rank's replicas listen. It waits until all that live have asked too. */
  List<byte[]> endpointsOfRank() {
    byte[] own = links.tcp().endpoint().encode();
    return plan.shape.isReplicated() ? registry.meetTwins() : List.of(own);
  }

  /** Starts what the job needs from the outset. The thread comes last, since it may begin a cut. */
  void start() {
    if (links.needsTcp) {
      links.tcp();
    }
    if (plan.shape.isProtected()) {
      startProgressThread();
    }
  }

  /** The first time. */
  void startProgressThread() {
    host.startProgressThread(engine.control());
  }

  /** At a cut that has drained. */
  void unplug() throws IOException {
    engine.control().cut().unplug();
    links.release();
  }

  void rejoin(JobView view, Plan next) throws IOException {
    plan = next;
    links = link();
    start();
    engine.control().cut().rejoin(view, next.self, links.network);
  }

  /** How long a peer may be silent. */
  long patienceNanos() {
    return plan.wiring.patienceMillis() * 1_000_000L;
  }

  void close() {
    links.close();
  }
}
