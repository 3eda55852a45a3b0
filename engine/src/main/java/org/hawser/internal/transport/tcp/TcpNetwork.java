package org.hawser.internal.transport.tcp;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.collection.LongQueue;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.job.Compression;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.transport.Link;
import org.hawser.internal.transport.Network;
import org.hawser.internal.transport.compress.Codecs;
import org.hawser.internal.transport.ofi.Fabric;
import org.hawser.internal.transport.ofi.FabricChannel;
import org.jspecify.annotations.Nullable;

/**
 * A process's TCP links, which may have a fabric as a further rail. The thread that drives the
 * engine does their reading and writing.
 */
public final class TcpNetwork implements Network, Closeable, LinkOwner {
  /** Reading a few sockets in turn is quicker than first asking which have something. */
  private static final int MOST_POLLED_RAILS = 2;

  /** A call's purpose is the epoch that its caller knows, with the rail's number above that. */
  private static final int RAIL_SHIFT = 56;

  private static final long MAINTENANCE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long SHORTEST_STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(600);

  private final Connector connector;
  private final FailureHandler failures;
  private final long patienceNanos;
  private final long stallNanos;
  private final LongMap<TcpLink> byProcess = new LongMap<>();
  private final LongMap<Boolean> forgotten = new LongMap<>();
  private final List<TcpLink> links = new CopyOnWriteArrayList<>();
  private final LongQueue callers = new LongQueue();
  private final Pool<PacketBlock> blocks = new Pool<>();
  private final List<SocketRail> polled = new ArrayList<>();
  private final RailFinder railFinder;
  private final Routing routing;
  private final Compression compression;
  private @Nullable Codecs codecs;
  private @Nullable Selector selector;
  private long roundNanos = System.nanoTime();
  private long maintainedNanos = roundNanos;
  private long selectedNanos;
  private boolean isLeaving;
  private boolean areSocketsResting;
  private volatile @Nullable Fabric fabric;
  private IntPredicate isOnFabric = _ -> false;

  public TcpNetwork(PeerDirectory directory, TcpSettings settings, FailureHandler failures)
      throws IOException {
    this.connector = new Connector(directory, settings);
    this.railFinder = new RailFinder(directory, connector.endpoint().addresses());
    this.routing = directory.routing();
    this.compression = settings.compression();
    this.failures = failures;
    this.patienceNanos = TimeUnit.MILLISECONDS.toNanos(settings.patienceMillis());
    this.stallNanos = Math.max(SHORTEST_STALL_NANOS, patienceNanos / 4);
  }

  /** Before the first link. It is offered to those {@code processes}, and released with this. */
  public void use(Fabric opened, IntPredicate processes) {
    isOnFabric = processes;
    fabric = opened;
  }

  public Endpoint endpoint() {
    return connector.endpoint();
  }

  /** Asks, and waits. Port keys are negative. */
  public boolean hasPort(Endpoint callee, long portKey, long patienceMillis) throws IOException {
    return connector.hasPort(callee, portKey, patienceMillis);
  }

  /** From any thread: {@code process} has {@linkplain PeerDirectory#askToCall asked} for a call. */
  public void callBack(int process, long purpose) {
    connector.callBack(process, purpose);
  }

  /** Of each link so far. Call it when no thread sends any more. */
  public List<LinkCounts> counts() {
    List<LinkCounts> counts = new ArrayList<>();
    for (TcpLink link : links) {
      counts.addAll(link.counts());
    }
    return counts;
  }

  @Override
  public Link linkTo(int process) {
    return new LazyLink(() -> link(process));
  }

  @Override
  public int nextCaller() {
    return callers.isEmpty() ? NO_CALLER : (int) callers.remove();
  }

  @Override
  public void progress() {
    for (Connector.Offer offer = connector.nextOffer();
        offer != null;
        offer = connector.nextOffer()) {
      adopt(offer);
    }
    railFinder.progress();
    roundNanos = System.nanoTime();
    if (selector != null
        && (!areSocketsResting || roundNanos - selectedNanos > SocketRest.LONGEST_NANOS)) {
      selectedNanos = roundNanos;
      select(selector);
    }
    Fabric own = fabric;
    boolean hasFabricChanged = own != null && own.progress(roundNanos);
    boolean isMaintenanceDue = hasFabricChanged || roundNanos - maintainedNanos > MAINTENANCE_NANOS;
    maintainedNanos = isMaintenanceDue ? roundNanos : maintainedNanos;
    areSocketsResting = own != null;
    for (int i = 0; i < links.size(); i++) {
      TcpLink link = links.get(i);
      link.write();
      if (isMaintenanceDue) {
        link.reviewFabric(roundNanos);
        link.maintain(roundNanos, stallNanos);
      }
      areSocketsResting = areSocketsResting && link.rests();
    }
  }

  @Override
  public boolean hasBacklog() {
    for (int i = 0; i < links.size(); i++) {
      if (links.get(i).hasUnwritten()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void outlivePeers() {
    Fabric own = fabric;
    if (own != null) {
      own.outlivePeers();
    }
  }

  @Override
  public void forget(int process) {
    forgotten.put(process, true);
    TcpLink link = byProcess.get(process);
    if (link != null) {
      link.shutOut();
    }
  }

  @Override
  public void renew(int process) {
    forgotten.remove(process);
    byProcess.remove(process);
    links.removeIf(link -> link.process == process);
    polled.removeIf(rail -> rail.process == process);
    railFinder.forget(process);
  }

  @Override
  public boolean hasClosed(int process) {
    TcpLink link = byProcess.get(process);
    // If the peer failed, its launcher needs a moment to give the true cause.
    return link != null && link.hasBeenClosedFor(patienceNanos);
  }

  @Override
  public void sayGoodbye() {
    isLeaving = true;
    links.forEach(TcpLink::sayGoodbye);
  }

  @Override
  public boolean isFlushed(int process) {
    for (TcpLink link : links) {
      if ((process == EVERYONE || process == link.process) && !link.isFlushed()) {
        return false;
      }
    }
    return true;
  }

  /** From any thread. It frees the threads that wait, which would hold up the JVM's exit. */
  @Override
  public void close() {
    links.forEach(TcpLink::abandon);
    connector.close();
    Fabric own = fabric;
    if (own != null) {
      own.abandon();
    }
  }

  /** Once no thread drives it any more: closes every socket, and waits for the threads to end. */
  public void release() {
    links.forEach(TcpLink::close);
    Fabric own = fabric;
    if (own != null) {
      fabric = null;
      own.release();
    }
    connector.close();
    Sockets.close(selector);
    Sockets.endThreads();
    for (Connector.Offer offer = connector.nextOffer();
        offer != null;
        offer = connector.nextOffer()) {
      Sockets.close(offer.connection());
    }
  }

  @Override
  public Pool<PacketBlock> blocks() {
    return blocks;
  }

  @Override
  public Codecs codecs() {
    if (codecs == null) {
      codecs = new Codecs(Packet.MAX_PAYLOAD_BYTES);
    }
    return codecs;
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public long roundNanos() {
    return roundNanos;
  }

  @Override
  public void dial(SocketRail rail, long knownEpoch) {
    long purpose = (long) rail.number << RAIL_SHIFT | knownEpoch;
    BooleanSupplier isWanted = () -> rail.isWanted(knownEpoch);
    List<InetAddress> addresses = rail.number == 0 ? null : railFinder.addressesFor(rail);
    if (rail.number == 0) {
      connector.dial(rail.process, purpose, isWanted);
    } else if (addresses != null) {
      connector.dialQuietly(rail.process, addresses, purpose, isWanted);
    }
  }

  @Override
  public void watch(SocketRail rail, Connection connection) throws IOException {
    SocketChannel socket = connection.socket;
    socket.configureBlocking(false);
    if (polled.size() < MOST_POLLED_RAILS && !polled.contains(rail)) {
      polled.add(rail);
    }
    if (!polled.contains(rail)) {
      if (selector == null) {
        selector = Selector.open();
      }
      socket.register(selector, SelectionKey.OP_READ, rail);
      rail.isPolled = false;
    }
  }

  @Override
  public RuntimeException onUnlikeFabrics(String own, String theirs) {
    return failures.fail(
        "--link ofi: the job's hosts have unlike providers, "
            + own
            + " and "
            + theirs
            + "; choose one with FI_PROVIDER");
  }

  @Override
  public RuntimeException onGarbage(int process, ProtocolException cause) {
    return failures.fail("process " + process + " broke the protocol: " + cause.getMessage());
  }

  private void adopt(Connector.Offer offer) {
    TcpLink link = link(offer.process());
    SocketRail rail = link.rail((int) (offer.purpose() >>> RAIL_SHIFT));
    Connection connection = offer.connection();
    ByteBuffer preamble = offer.preamble();
    Socket socket = connection.socket.socket();
    InetAddress own = socket.getLocalAddress();
    boolean isTaken =
        preamble == null
            ? rail.adopt(connection, offer.purpose() & ((1L << RAIL_SHIFT) - 1))
            : rail.adopt(connection, preamble);
    if (!isTaken) {
      Sockets.close(connection);
    } else if (rail.number == 0) {
      boolean isWithinHost = own.equals(socket.getInetAddress());
      link.onConnected(connection.route, isWithinHost);
      if (preamble == null && !isWithinHost && routing.canCallDirectly(link.process)) {
        railFinder.onConnected(link, own);
      }
    }
    if (isLeaving) {
      link.sayGoodbye();
    }
  }

  private void select(Selector from) {
    try {
      from.selectNow(key -> ((SocketRail) key.attachment()).isReadable = true);
    } catch (IOException e) {
      throw failures.fail("cannot wait on sockets: " + e.getMessage());
    }
  }

  private TcpLink link(int process) {
    TcpLink link = byProcess.get(process);
    if (link == null) {
      Fabric own = fabric;
      FabricChannel channel = own != null && isOnFabric.test(process) ? own.newChannel() : null;
      link = new TcpLink(this, process, compression, channel);
      byProcess.put(process, link);
      links.add(link);
      callers.add(process);
      if (forgotten.containsKey(process)) {
        link.close();
      }
      link.reviewFabric(System.nanoTime());
    }
    return link;
  }
}
