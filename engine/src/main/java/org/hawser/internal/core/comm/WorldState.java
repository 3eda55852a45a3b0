package org.hawser.internal.core.comm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hawser.internal.core.collective.Workspace;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Incidents;
import org.hawser.internal.datatype.Representation;
import org.jspecify.annotations.Nullable;

/** What all the communicators of one process share. */
public final class WorldState implements Incidents.Listener {
  private static final long EVERYONE_CONTEXT = 1;
  private static final long SELF_CONTEXT = 2;

  final CommunicatorNames names = new CommunicatorNames();

  private final Engine engine;
  private final long jobSeed;
  private final Gateway gateway;
  private final CommState everyone;
  private final CommState self;
  private long contextsMade;
  private long seedsMade;
  private @Nullable Workspace workspace;
  private @Nullable Keyvals keyvals;
  private volatile @Nullable Bulletins bulletins;
  private @Nullable DetachedSends detachedSends;
  private volatile @Nullable String processorName;

  /** {@code jobSeed} is the same in every process of the job. */
  public WorldState(Engine engine, long jobSeed) {
    this(engine, jobSeed, Gateway.NONE);
  }

  public WorldState(Engine engine, long jobSeed, Gateway gateway) {
    this.gateway = gateway;
    this.engine = engine;
    this.jobSeed = jobSeed;
    engine.control().nameContexts(names);
    engine.incidents().setListener(this);
    everyone = new CommState(this, EVERYONE_CONTEXT, RankGroup.range(0, engine.size()), null);
    everyone.setName("MPI_COMM_WORLD");
    self = new CommState(this, SELF_CONTEXT, RankGroup.range(engine.rank(), 1), null);
    self.setName("MPI_COMM_SELF");
  }

  public Engine engine() {
    return engine;
  }

  public Gateway gateway() {
    return gateway;
  }

  /** That of this process. */
  public Representation representation() {
    return gateway.locations().representation();
  }

  /** A number for a process that is the same in every job that knows of it. */
  long identityOf(int engineRank) {
    return engineRank < engine.size()
        ? gateway.job() + engineRank
        : gateway.identityOfGuest(engineRank);
  }

  /** The reverse of {@link #identityOf}; -1 for a process that this one has not heard of. */
  int engineRankOf(long identity) {
    long rank = identity - gateway.job();
    return rank >= 0 && rank < engine.size() ? (int) rank : gateway.findGuest(identity);
  }

  /** Most jobs never need them. */
  Bulletins bulletins() {
    engine.exclusively(() -> bulletins = bulletins == null ? new Bulletins(this) : bulletins);
    return requireNonNull(bulletins);
  }

  @Override
  public void onFailure(int rank) {
    bulletins().onFailure(rank);
  }

  @Override
  public void onBulletin(int source, ByteBuffer bulletin) {
    bulletins().onBulletin(source, bulletin);
  }

  @Override
  public List<Long> contextsInUse() {
    return names.contexts();
  }

  /** {@code COMM_WORLD}. */
  public CommState everyone() {
    return everyone;
  }

  /** {@code COMM_SELF}. */
  public CommState self() {
    return self;
  }

  /**
   * All ranks, for the pools. It takes no collective call, which a worker's replacement would miss.
   */
  public CommState forPools() {
    CommState line =
        new CommState(
            this, Contexts.mix(EVERYONE_CONTEXT, Construction.POOLS), everyone.group(), null);
    line.setName("a RankPool");
    return line;
  }

  /** As {@code --with-ft ulfm} does from the start. */
  public void surviveRanks() {
    if (!engine.incidents().survivesRanks()) {
      engine.incidents().surviveRanks();
      everyone.resilience().enroll();
    }
  }

  public synchronized Workspace workspace() {
    if (workspace == null) {
      workspace = new Workspace(engine, gateway.locations());
    }
    return workspace;
  }

  public synchronized Keyvals keyvals() {
    if (keyvals == null) {
      keyvals = new Keyvals();
    }
    return keyvals;
  }

  public synchronized DetachedSends detachedSends() {
    if (detachedSends == null) {
      detachedSends = new DetachedSends(engine);
    }
    return detachedSends;
  }

  /** A random number that twins share, and that differs for each call, rank and job. */
  public long nextSeed() {
    // Downwards, since contexts count upwards.
    return Contexts.mix(rankSeed(), -engine.inOrder(() -> ++seedsMade));
  }

  private long rankSeed() {
    return Contexts.mix(jobSeed, engine.rank());
  }

  /** A context that no other call returns in any process, for one member to tell the others. */
  public long uniqueContext() {
    return Contexts.mix(rankSeed(), engine.inOrder(() -> ++contextsMade));
  }

  /** The host's name. Twins all get the leader's first answer. */
  public String processorName() {
    return engine.inOrder(() -> {
      if (processorName == null) {
        processorName =
            new String(engine.once(WorldState::hostName), StandardCharsets.UTF_8).strip();
      }
      return processorName;
    });
  }

  /** Completes the sends that the program has no request for. */
  public void flush() {
    DetachedSends sends;
    synchronized (this) {
      sends = detachedSends;
    }
    if (sends != null) {
      sends.finish();
    }
  }

  /** Asks the kernel first, because the JDK also looks the name up, which can take seconds. */
  private static byte[] hostName() {
    Path kernel = Path.of("/proc/sys/kernel/hostname");
    try {
      return Files.isReadable(kernel)
          ? Files.readAllBytes(kernel)
          : InetAddress.getLocalHost().getHostName().getBytes(StandardCharsets.UTF_8);
    } catch (IOException _) {
      return "localhost".getBytes(StandardCharsets.UTF_8);
    }
  }
}
