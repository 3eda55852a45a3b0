package org.hawser.internal.core.dynamic;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Contexts;
import org.hawser.internal.core.comm.Gateway;
import org.hawser.internal.core.comm.LeaderExchange;
import org.hawser.internal.core.comm.LeaderExchange.Line;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * A rank's ports. To connect is to send one's address to the port's rank, with the port's key as
 * the context; to accept is to receive one such request and answer it. The two roots then hold a
 * {@link LeaderExchange}.
 *
 * <p>A client that waits asks now and then whether the port is still open. The answer to its
 * request is synchronous, so a port that it finds closed has not accepted it.
 */
public final class Ports {
  private static final long ASK_AGAIN_NANOS = 500_000_000;
  private static final int ANSWER_TAG = 1;
  private static final byte[] NOTHING = {};

  /** It changes only in the engine's order, so that the threads of twins see it alike. */
  private static final class Port {
    final PortName name;
    int accepts;
    boolean isClosed;

    Port(PortName name) {
      this.name = name;
    }
  }

  private final WorldState world;
  private final Engine engine;
  private final Gateway gateway;
  private final Map<String, Port> open = new HashMap<>();

  public Ports(WorldState world) {
    this.world = world;
    this.engine = world.engine();
    this.gateway = world.gateway();
  }

  public String open() {
    refuseCheckpoints();
    byte[] address = gateway.address();
    return engine.inOrder(() -> {
      PortName name = new PortName(gateway.openPort(), address);
      open.put(name.toString(), new Port(name));
      return name.toString();
    });
  }

  public void close(@Nullable String name) {
    engine.exclusively(() -> {
      Port port = ownPort(name);
      open.remove(port.name.toString());
      port.isClosed = true;
      releaseIfUnused(port);
    });
  }

  /** Only the root's {@code name} counts. */
  public CommState accept(CommState local, int root, @Nullable String name) {
    return meet(
        local,
        root,
        () -> {
          Line line = awaitRequest(name, Engine.NEVER);
          if (line == null) {
            throw new MpiError(ErrorClass.PORT, "another thread has closed the port");
          }
          return line;
        });
  }

  public CommState connect(CommState local, int root, @Nullable String name) {
    return meet(local, root, () -> request(PortName.parse(name)));
  }

  /** The root finds the other root. If it fails, every member gets its error. */
  CommState meet(CommState local, int root, Supplier<Line> finder) {
    refuseCheckpoints();
    LeaderExchange.checkLeader(local, root, ErrorClass.ROOT, "root");
    AtomicReference<@Nullable Line> line = new AtomicReference<>();
    String outcome =
        SharedOutcome.of(() -> {
          line.set(local.rank() == root ? finder.get() : null);
          return "";
        });
    String _ = SharedOutcome.open(new SharingGroup(local).broadcast(root, outcome));
    return LeaderExchange.hold(local, root, line.get());
  }

  /** Null if the port is closed, or the wait {@code isHopeless}, before a request comes. */
  @Nullable Line awaitRequest(@Nullable String name, BooleanSupplier isHopeless) {
    Port port =
        engine.inOrder(() -> {
          Port own = ownPort(name);
          own.accepts++;
          return own;
        });
    try {
      BooleanSupplier isOver = () -> port.isClosed || isHopeless.getAsBoolean();
      Probed request = engine.claimUnless(port.name.key, Engine.ANY_SOURCE, 0, isOver);
      if (request == null) {
        return null;
      }
      int client = gateway.admit(take(request));
      long line = lineOf(port.name);
      engine.await(
          engine.startSend(line, client, ANSWER_TAG, true, NOTHING, 0, Layout.CONTIGUOUS, 0));
      return Line.to(world, client, line);
    } finally {
      engine.exclusively(() -> {
        port.accepts--;
        releaseIfUnused(port);
      });
    }
  }

  private Line request(PortName port) {
    byte[] own = gateway.address();
    Runnable check = () -> gateway.checkPort(port.address, port.key);
    SharedOutcome.onLeader(engine, check);
    int server = gateway.admit(port.address);
    engine.await(
        engine.startSend(port.key, server, 0, false, own, 0, Layout.CONTIGUOUS, own.length));
    long line = lineOf(port);
    while (true) {
      long start = System.nanoTime();
      BooleanSupplier isLate = () -> System.nanoTime() - start > ASK_AGAIN_NANOS;
      Probed answer = engine.claimUnless(line, server, ANSWER_TAG, isLate);
      if (answer != null) {
        byte[] _ = take(answer);
        return Line.to(world, server, line);
      }
      SharedOutcome.onLeader(engine, check);
    }
  }

  private byte[] take(Probed message) {
    byte[] bytes = new byte[Math.toIntExact(message.bytes())];
    engine.await(engine.startReceive(message, bytes, 0, Layout.CONTIGUOUS, bytes.length));
    return bytes;
  }

  private static long lineOf(PortName port) {
    return Contexts.mix(port.key, port.toString());
  }

  private void releaseIfUnused(Port port) {
    if (port.isClosed && port.accepts == 0) {
      gateway.closePort(port.name.key);
    }
  }

  private Port ownPort(@Nullable String name) {
    Port port = open.get(PortName.parse(name).toString());
    if (port == null) {
      throw new MpiError(ErrorClass.PORT, "this process has no open port \"" + name + "\"");
    }
    return port;
  }

  private void refuseCheckpoints() {
    if (engine.isResumable()) {
      throw engine.endJob("spawn, connect and accept are not available in a job with checkpoints");
    }
  }
}
