package org.hawser.internal.process;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Supplier;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.transport.Network;
import org.hawser.internal.transport.shm.CopyStyle;
import org.hawser.internal.transport.shm.MixedNetwork;
import org.hawser.internal.transport.shm.SharedMemory;
import org.hawser.internal.transport.shm.SharedMemoryNetwork;
import org.hawser.internal.transport.tcp.Interfaces;
import org.hawser.internal.transport.tcp.Listener;
import org.hawser.internal.transport.tcp.PeerName;
import org.hawser.internal.transport.tcp.TcpNetwork;
import org.hawser.internal.transport.tcp.TcpSettings;
import org.hawser.internal.wire.Wiring;
import org.jspecify.annotations.Nullable;

/** A process's shared memory, sockets and fabric, for one view of its job. */
final class ProcessLinks implements Supplier<Network> {
  private static final String LOOPBACK = "127.0.0.0/8";

  final MixedNetwork network;
  final boolean isOnOneHost;
  final boolean needsTcp;

  private final ProcessEngine.Plan plan;
  private final Registry registry;
  private final SystemEngineHost host;
  private final Runnable onListening;
  private final SharedMemory memory;
  private @Nullable AddressBook addressBook;
  private volatile @Nullable TcpNetwork tcp;

  @SuppressWarnings("MustBeClosedChecker") // The memory closes its arena when it is released.
  ProcessLinks(
      ProcessEngine.Plan plan,
      CopyStyle copying,
      Registry registry,
      SystemEngineHost host,
      Runnable onListening)
      throws IOException {
    this.plan = plan;
    this.registry = registry;
    this.host = host;
    this.onListening = onListening;
    int all = plan.shape().processes().length;
    int[] onHost = plan.processesOnHost();
    String file = plan.wiring().link() == LinkChoice.AUTO ? plan.sharedMemory() : null;
    int[] sharers = file == null ? new int[] {plan.self()} : onHost;
    long bytes = SharedMemoryNetwork.bytesFor(sharers.length, copying);
    // Only a job that has cuts ever lets go of its rings.
    memory =
        file == null
            ? SharedMemory.inProcess(bytes)
            : SharedMemory.ofFile(
                file, bytes, plan.shape().isProtected() ? Arena.ofShared() : Arena.global());
    isOnOneHost = onHost.length == all;
    needsTcp = sharers.length < all || plan.wiring().link() == LinkChoice.OFI;
    network =
        new MixedNetwork(
            new SharedMemoryNetwork(memory, copying, sharers, plan.self(), host), this);
  }

  @Override
  public Network get() {
    return tcp();
  }

  /** Starts to listen, the first time. */
  synchronized TcpNetwork tcp() {
    TcpNetwork opened = tcp;
    if (opened == null) {
      Wiring wiring = plan.wiring();
      TcpSettings settings =
          new TcpSettings(
              interfaces(),
              wiring.firstPort(),
              wiring.lastPort(),
              wiring.patienceMillis(),
              wiring.compression());
      try {
        opened = new TcpNetwork(addressBook(), settings, host);
        ProcessFabric.addTo(opened, plan, isOnOneHost, registry, host);
        registry.publish(opened.endpoint().encode());
      } catch (IOException e) {
        throw host.fail(plan.shape().describe(plan.self()) + " cannot listen: " + e.getMessage());
      }
      tcp = opened;
      network.attach(opened);
      onListening.run();
    }
    return opened;
  }

  /** A further port, on the interfaces and in the range that the links use. */
  Listener newListener() throws IOException {
    return new Listener(
        Interfaces.select(interfaces()), plan.wiring().firstPort(), plan.wiring().lastPort());
  }

  private String interfaces() {
    return plan.wiring().interfaces().isEmpty() && isOnOneHost
        ? LOOPBACK
        : plan.wiring().interfaces();
  }

  synchronized AddressBook addressBook() {
    if (addressBook == null) {
      PeerName name = new PeerName(plan.wiring().jobId(), plan.self());
      addressBook =
          new AddressBook(plan.shape(), plan.wiring(), name, plan.secret(), registry, host);
    }
    return addressBook;
  }

  /** What this process has sent other than through shared memory. */
  List<LinkCounts> traffic() {
    TcpNetwork opened = tcp;
    return opened == null ? List.of() : opened.counts();
  }

  /** From any thread, as the process ends. */
  void close() {
    TcpNetwork opened = tcp;
    if (opened != null) {
      opened.close();
    }
  }

  /** Once the engine has let go of them. No socket, thread or mapping is left. */
  void release() throws IOException {
    TcpNetwork opened = tcp;
    if (opened != null) {
      opened.release();
    }
    memory.release();
  }
}
