package org.hawser.internal.process;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.UserKey;
import org.hawser.internal.transport.tcp.ClusterKeys;
import org.hawser.internal.transport.tcp.Endpoint;
import org.hawser.internal.transport.tcp.PeerDirectory;
import org.hawser.internal.transport.tcp.PeerName;
import org.hawser.internal.transport.tcp.Routing;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.Wiring;
import org.jspecify.annotations.Nullable;

/**
 * Who is who. The job's own processes keep their numbers. A <em>guest</em>, a process of another
 * job, gets the next free one when it is first heard of.
 */
final class AddressBook implements PeerDirectory {
  private final JobShape shape;
  private final Wiring wiring;
  private final PeerName self;
  private final Registry registry;
  private final SystemEngineHost host;
  private final byte @Nullable [] jobSecret;
  private final List<PeerName> guests = new ArrayList<>();
  private final Map<PeerName, Integer> guestNumbers = new HashMap<>();
  private final Map<PeerName, Endpoint> guestEndpoints = new HashMap<>();
  private final Set<Long> openPorts = new HashSet<>();

  /** Until the program asks for other jobs, they cannot call. */
  private byte @Nullable [] userKey;

  AddressBook(
      JobShape shape,
      Wiring wiring,
      PeerName self,
      byte @Nullable [] jobSecret,
      Registry registry,
      SystemEngineHost host) {
    this.shape = shape;
    this.wiring = wiring;
    this.self = self;
    this.jobSecret = jobSecret;
    this.registry = registry;
    this.host = host;
  }

  synchronized void welcomeGuests() throws IOException {
    if (userKey == null) {
      String given = System.getenv(ControlMessage.USER_KEY_VARIABLE);
      userKey =
          given == null ? UserKey.load(UserKey.cacheDirectory()) : HexFormat.of().parseHex(given);
    }
  }

  synchronized int admit(Endpoint endpoint) throws IOException {
    if (endpoint.name().job() != self.job()) {
      guestEndpoints.put(endpoint.name(), endpoint);
      notifyAll();
    }
    return numberOf(endpoint.name());
  }

  synchronized PeerName nameOf(int process) {
    return isGuest(process)
        ? guests.get(process - shape.processLimit())
        : new PeerName(self.job(), process);
  }

  /** The guest whose job and process add up to {@code identity}, or -1. */
  synchronized int findGuest(long identity) {
    for (int i = 0; i < guests.size(); i++) {
      PeerName name = guests.get(i);
      if (name.job() + name.process() == identity && guestEndpoints.containsKey(name)) {
        return shape.processLimit() + i;
      }
    }
    return -1;
  }

  synchronized void setPortOpen(long portKey, boolean isOpen) {
    if (isOpen) {
      openPorts.add(portKey);
    } else {
      openPorts.remove(portKey);
    }
  }

  @Override
  public PeerName self() {
    return self;
  }

  @Override
  public Endpoint locate(int process) throws IOException, InterruptedException {
    return isGuest(process)
        ? locateGuest(nameOf(process))
        : Endpoint.decode(ByteBuffer.wrap(registry.lookUp(process)));
  }

  /** A guest may call, and its connection break, before the program has been told of it. */
  private synchronized Endpoint locateGuest(PeerName name) throws InterruptedException {
    while (!guestEndpoints.containsKey(name)) {
      wait();
    }
    return guestEndpoints.get(name);
  }

  @Override
  public Routing routing() throws IOException {
    for (int cluster : wiring.clusterByProcess()) {
      if (cluster != 0) {
        ClusterKeys keys = ClusterKeys.decode(ProcessImages.variable(ClusterKeys.VARIABLE));
        return new Routing(
            self.process(), wiring.clusterByProcess(), wiring.privateProcesses(), keys);
      }
    }
    return Routing.ONE_CLUSTER;
  }

  @Override
  public void askToCall(int process, long purpose) {
    registry.askToCall(process, purpose);
  }

  @Override
  public synchronized byte @Nullable [] secret(boolean ofThisJob) {
    return ofThisJob ? jobSecret : userKey;
  }

  @Override
  public synchronized int numberOf(PeerName name) throws IOException {
    if (name.job() == self.job()) {
      if (!shape.exists(name.process())) {
        throw new IOException("this job has no process " + name.process());
      }
      return name.process();
    }
    Integer number = guestNumbers.get(name);
    if (number == null) {
      number = shape.processLimit() + guests.size();
      guests.add(name);
      guestNumbers.put(name, number);
    }
    return number;
  }

  @Override
  public synchronized boolean isPortOpen(long portKey) {
    return openPorts.contains(portKey);
  }

  @Override
  public void onUnreachable(int process, String cause) {
    if (isGuest(process) && shape.survivesRanks()) {
      host.onGuestLost.accept(process);
      host.onBacklog();
      return;
    } else if (isGuest(process)) {
      throw host.fail(
          "rank " + nameOf(process).process() + " of a connected job has gone (" + cause + ")");
    }
    registry.reportUnreachable(process, cause);
  }

  @Override
  public void onNewAddress() {
    host.onBacklog();
  }

  private boolean isGuest(int process) {
    return process >= shape.processLimit();
  }
}
