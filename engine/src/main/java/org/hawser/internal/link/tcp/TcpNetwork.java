package org.hawser.internal.link.tcp;

import java.io.Closeable;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.collection.LongQueue;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.link.Frame;
import org.hawser.internal.link.Link;
import org.hawser.internal.link.Network;
import org.jspecify.annotations.Nullable;

/** A process's TCP links. The thread that drives the engine does their reading and writing. */
public final class TcpNetwork implements Network, Closeable, TcpLink.Owner {
  /** Reading a few sockets in turn is quicker than first asking which have something. */
  private static final int MOST_POLLED_LINKS = 2;

  private static final long MAINTENANCE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long SHORTEST_STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(600);

  private final Switchboard switchboard;
  private final FailureHandler failures;
  private final long patienceNanos;
  private final long stallNanos;
  private final LongMap<TcpLink> byProcess = new LongMap<>();
  private final LongMap<Boolean> forgotten = new LongMap<>();
  private final List<TcpLink> links = new CopyOnWriteArrayList<>();
  private final LongQueue callers = new LongQueue();
  private final Pool<SendQueue.Block> blocks = new Pool<>();
  private @Nullable Selector selector;
  private long maintainedNanos = System.nanoTime();
  private boolean isLeaving;

  public TcpNetwork(Directory directory, TcpSettings settings, FailureHandler failures)
      throws IOException {
    this.switchboard = new Switchboard(directory, settings);
    this.failures = failures;
    this.patienceNanos = TimeUnit.MILLISECONDS.toNanos(settings.patienceMillis());
    this.stallNanos = Math.max(SHORTEST_STALL_NANOS, patienceNanos / 4);
  }

  public Endpoint endpoint() {
    return switchboard.endpoint();
  }

  /** Asks, and waits. Port keys are negative. */
  public boolean hasPort(Endpoint callee, long portKey, long patienceMillis) throws IOException {
    return switchboard.hasPort(callee, portKey, patienceMillis);
  }

  /** From any thread: {@code process} has {@linkplain Directory#askToCall asked} for a call. */
  public void callBack(int process, long purpose) {
    switchboard.callBack(process, purpose);
  }

  /** Of each link so far. Call it when no thread sends any more. */
  public List<LinkCounts> counts() {
    List<LinkCounts> counts = new ArrayList<>();
    for (TcpLink link : links) {
      counts.add(link.counts());
    }
    return counts;
  }

  /** The link takes its buffers only when it is first used. */
  @Override
  public Link linkTo(int process) {
    return new Link() {
      private @Nullable TcpLink link;

      @Override
      public int maxPayloadBytes() {
        return Packet.MAX_PAYLOAD_BYTES;
      }

      @Override
      public @Nullable Frame claim(int kind, int payloadBytes) {
        return real().claim(kind, payloadBytes);
      }

      @Override
      public void publish() {
        real().publish();
      }

      @Override
      public @Nullable Frame peek() {
        return real().peek();
      }

      @Override
      public void consume() {
        real().consume();
      }

      private TcpLink real() {
        if (link == null) {
          link = link(process);
        }
        return link;
      }
    };
  }

  @Override
  public int nextCaller() {
    return callers.isEmpty() ? NO_CALLER : (int) callers.remove();
  }

  @Override
  public void progress() {
    for (Switchboard.Offer offer = switchboard.nextOffer();
        offer != null;
        offer = switchboard.nextOffer()) {
      adopt(offer);
    }
    if (selector != null) {
      select(selector);
    }
    long now = System.nanoTime();
    boolean isMaintenanceDue = now - maintainedNanos > MAINTENANCE_NANOS;
    maintainedNanos = isMaintenanceDue ? now : maintainedNanos;
    for (int i = 0; i < links.size(); i++) {
      TcpLink link = links.get(i);
      if (link.hasUnwritten()) {
        link.write();
      }
      if (isMaintenanceDue) {
        link.maintain(now, stallNanos);
      }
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
  public void forget(int process) {
    forgotten.put(process, true);
    TcpLink link = byProcess.get(process);
    if (link != null) {
      link.close();
    }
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
    switchboard.close();
  }

  @Override
  public void dial(TcpLink link, long knownEpoch) {
    switchboard.dial(link.process, knownEpoch, () -> link.isWanted(knownEpoch));
  }

  @Override
  public void watch(TcpLink link, SocketChannel channel) throws IOException {
    if (links.indexOf(link) >= MOST_POLLED_LINKS) {
      if (selector == null) {
        selector = Selector.open();
      }
      channel.register(selector, SelectionKey.OP_READ, link);
      link.isPolled = false;
    }
  }

  @Override
  public RuntimeException onGarbage(TcpLink link, ProtocolException cause) {
    return failures.fail("process " + link.process + " broke the protocol: " + cause.getMessage());
  }

  private void adopt(Switchboard.Offer offer) {
    TcpLink link = link(offer.process());
    if (offer.preamble() == null) {
      link.adopt(offer.connection(), offer.knownEpoch());
    } else {
      link.adopt(offer.connection(), offer.preamble());
    }
    if (isLeaving) {
      link.sayGoodbye();
    }
  }

  private void select(Selector from) {
    try {
      from.selectNow(key -> ((TcpLink) key.attachment()).isReadable = true);
    } catch (IOException e) {
      throw failures.fail("cannot wait on sockets: " + e.getMessage());
    }
  }

  private TcpLink link(int process) {
    TcpLink link = byProcess.get(process);
    if (link == null) {
      link = new TcpLink(this, process, blocks);
      byProcess.put(process, link);
      links.add(link);
      callers.add(process);
      if (forgotten.containsKey(process)) {
        link.close();
      }
    }
    return link;
  }
}
