package org.hawser.internal.runtime.remote;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.job.UserKey;
import org.hawser.internal.runtime.relay.Relay;
import org.hawser.internal.runtime.relay.RelayKey;
import org.hawser.internal.runtime.wire.AgentMessage.OpenRelay;
import org.hawser.internal.runtime.wire.AgentMessage.RelayOpen;
import org.hawser.internal.runtime.wire.AgentSession;
import org.hawser.internal.runtime.wire.MessageConnection;
import org.hawser.internal.transport.tcp.Endpoint;
import org.hawser.internal.transport.tcp.Interfaces;
import org.hawser.internal.transport.tcp.PeerName;
import org.hawser.internal.transport.tcp.RelayPass;
import org.hawser.internal.transport.tcp.RelayProtocol;
import org.jspecify.annotations.Nullable;

/**
 * The relay on one front node, as a job sees it. A standing one is only tried. Otherwise one is
 * started, and started again on the same port whenever it ends. It has a thread of its own.
 */
final class FrontRelay {
  private static final long POLL_MILLIS = 20;
  private static final long FIRST_PAUSE_MILLIS = 100;

  /** The pause between starts doubles after this many, up to a minute. */
  private static final int QUICK_STARTS = 12;

  private static final long LONGEST_PAUSE_MILLIS = 60_000;

  private final Front front;
  private final Bootstrap bootstrap;
  private final Duration timeout;
  private final Runnable wake;
  private final long job = new SecureRandom().nextLong();
  private final CountDownLatch dismissed = new CountDownLatch(1);
  private final Thread keeper = Thread.ofPlatform().daemon().name("relay").unstarted(this::keep);
  private volatile int firstPort;
  private volatile int lastPort;
  private volatile @Nullable RelayPass pass;
  private volatile @Nullable String failure;

  /** {@code wake} is called when the relay is ready, or never will be. */
  FrontRelay(Front front, Bootstrap bootstrap, Duration timeout, Runnable wake) {
    this.front = front;
    this.bootstrap = bootstrap;
    this.timeout = timeout;
    this.wake = wake;
  }

  /** The ports are those of the job, for a front node that has none of its own. */
  void start(int firstJobPort, int lastJobPort) {
    firstPort = front.port() == 0 ? firstJobPort : front.port();
    lastPort = front.port() == 0 ? lastJobPort : front.port();
    keeper.start();
  }

  /** Null until the relay is ready. */
  @Nullable RelayPass pass() {
    return pass;
  }

  /** Why it will never be ready, in a sentence for the user. */
  @Nullable String failure() {
    return failure;
  }

  void dismiss() {
    dismissed.countDown();
  }

  /** A standing relay has nothing to end, and its check may be in a slow name lookup. */
  void awaitEnd(long deadlineNanos) throws InterruptedException {
    if (front.keyFile() == null) {
      var _ = keeper.join(Duration.ofNanos(deadlineNanos - System.nanoTime()));
    }
  }

  private void keep() {
    Path keyFile = front.keyFile();
    try {
      if (keyFile == null) {
        keepRunning(UserKey.newSecret());
      } else {
        tryStanding(RelayKey.read(keyFile));
      }
    } catch (IOException e) {
      String what = keyFile == null ? "start a relay" : "use the standing relay";
      failure = "cannot " + what + " on front node " + front.host().name() + ": " + e.getMessage();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    wake.run();
  }

  private void tryStanding(byte[] key) throws IOException {
    List<InetAddress> addresses = lookUp();
    if (front.host().shell().equals(HostAccess.agentHere("").shell())) {
      addresses.addAll(Interfaces.select(""));
    } else if (addresses.isEmpty()) {
      throw new IOException("no address is known for that name");
    }
    int port = front.port() == 0 ? Relay.DEFAULT_PORT : front.port();
    Endpoint own = passFor(key, port, addresses).describe(timeout.toMillis());
    addresses.addAll(own.addresses());
    pass = passFor(key, port, addresses);
  }

  private void keepRunning(byte[] key) throws IOException, InterruptedException {
    long pauseMillis = 0;
    for (int starts = 0; !dismissed.await(pauseMillis, TimeUnit.MILLISECONDS); starts++) {
      try {
        runOnce(key);
        starts = 0;
        pauseMillis = FIRST_PAUSE_MILLIS;
      } catch (IOException e) {
        if (pass == null) {
          throw e;
        }
        long longest = starts < QUICK_STARTS ? timeout.toMillis() / 4 : LONGEST_PAUSE_MILLIS;
        pauseMillis = Math.min(2 * pauseMillis + 1, longest);
      }
    }
  }

  /** Returns when a relay that was ready has ended. */
  private void runOnce(byte[] key) throws IOException, InterruptedException {
    // Longer than an agent's, because ssh's channel cannot be replaced when it stalls.
    long leaseMillis = 2 * timeout.toMillis();
    AgentSession session = new AgentSession(leaseMillis, _ -> {});
    AgentLink link =
        new AgentLink(new Login(front.host(), bootstrap), session, timeout, leaseMillis, () -> {});
    OpenRelay order = new OpenRelay(key, firstPort, lastPort, leaseMillis);
    link.start((pipes, _) -> open(order, pipes), () -> {});
    try {
      while (link.failure() == null && (!link.isReady() || !session.isBroken())) {
        if (dismissed.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          return;
        }
      }
      if (!link.isReady()) {
        throw new IOException(link.failure());
      }
    } finally {
      link.awaitEnd(System.nanoTime());
    }
  }

  private void open(OpenRelay order, MessageConnection pipes) throws IOException {
    List<InetAddress> addresses = pass == null ? lookUp() : new ArrayList<>();
    pipes.send(order);
    Endpoint own = pipes.expect(RelayOpen.class).endpoint();
    if (pass == null) {
      addresses.addAll(own.addresses());
      firstPort = own.port();
      lastPort = own.port();
      pass = passFor(order.key(), own.port(), addresses);
      wake.run();
    }
  }

  /** A host behind a NAT of its own is reached at an address that it does not know. */
  private List<InetAddress> lookUp() {
    List<InetAddress> addresses = new ArrayList<>();
    try {
      addresses.addAll(List.of(InetAddress.getAllByName(front.host().name())));
    } catch (UnknownHostException e) {
      // The name may be known to ssh alone.
    }
    addresses.removeIf(InetAddress::isLoopbackAddress);
    return addresses;
  }

  private RelayPass passFor(byte[] key, int port, List<InetAddress> addresses) {
    Endpoint relay =
        new Endpoint(new PeerName(job, 0), port, addresses.stream().distinct().toList());
    return new RelayPass(front.host().name(), relay, RelayProtocol.secretFor(key, job));
  }
}
