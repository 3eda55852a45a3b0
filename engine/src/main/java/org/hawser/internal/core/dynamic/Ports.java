package org.hawser.internal.core.dynamic;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.hawser.internal.core.comm.Communicator;
import org.hawser.internal.core.comm.Contexts;
import org.hawser.internal.core.comm.Gateway;
import org.hawser.internal.core.comm.LeaderExchange;
import org.hawser.internal.core.comm.LeaderExchange.Line;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.comm.World;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * A process's ports. To connect is to send one's address to the port's process, with the port's key
 * as the context; to accept is to receive one such request. The two roots then hold a {@link
 * LeaderExchange}.
 */
public final class Ports {
  private final World world;
  private final Engine engine;
  private final Gateway gateway;

  /** It changes only in the engine's order, so that the threads of twins see it alike. */
  private final Set<String> openNames = ConcurrentHashMap.newKeySet();

  public Ports(World world) {
    this.world = world;
    this.engine = world.engine();
    this.gateway = world.gateway();
  }

  public String open() {
    refuseCheckpoints();
    byte[] address = gateway.address();
    return engine.inOrder(() -> {
      String name = new PortName(gateway.openPort(), address).toString();
      openNames.add(name);
      return name;
    });
  }

  public void close(@Nullable String name) {
    boolean _ =
        engine.inOrder(() -> {
          PortName port = ownPort(name);
          gateway.closePort(port.key);
          return openNames.remove(port.toString());
        });
  }

  /** Only the root's {@code name} counts. */
  public Communicator accept(Communicator local, int root, @Nullable String name) {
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

  public Communicator connect(Communicator local, int root, @Nullable String name) {
    return meet(local, root, () -> request(PortName.parse(name)));
  }

  /** The root finds the other root. If it fails, every member gets its error. */
  Communicator meet(Communicator local, int root, Supplier<Line> finder) {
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
    PortName port = engine.inOrder(() -> ownPort(name));
    String text = port.toString();
    BooleanSupplier isOver = () -> isHopeless.getAsBoolean() || !openNames.contains(text);
    Probed request = engine.probe(port.key, Engine.ANY_SOURCE, 0, true, true, isOver);
    if (request == null) {
      return null;
    }
    byte[] address = new byte[Math.toIntExact(request.bytes())];
    engine.await(engine.startReceive(request, address, 0, Layout.CONTIGUOUS, address.length));
    return lineTo(gateway.admit(address), port);
  }

  private Line request(PortName port) {
    byte[] own = gateway.address();
    SharedOutcome.onLeader(engine, () -> gateway.checkPort(port.address, port.key));
    int server = gateway.admit(port.address);
    engine.await(
        engine.startSend(port.key, server, 0, false, own, 0, Layout.CONTIGUOUS, own.length));
    return lineTo(server, port);
  }

  private Line lineTo(int engineRank, PortName port) {
    return Line.to(world, engineRank, Contexts.mix(port.key, port.toString()));
  }

  private PortName ownPort(@Nullable String name) {
    PortName port = PortName.parse(name);
    if (!openNames.contains(port.toString())) {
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
