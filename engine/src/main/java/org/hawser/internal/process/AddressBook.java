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
 * Who is who. The job's own processes keep their numbers. One of another job, a <em>guest</em>,
 * gets the next free one when it is first heard of.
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
  private long lastPortKey = Long.MIN_VALUE;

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

  synchronized long openPort() {
    openPorts.add(++lastPortKey);
    return lastPortKey;
  }

  synchronized void closePort(long portKey) {
    openPorts.remove(portKey);
  }

  @Override
  public PeerName self() {
    return self;
  }

  @Override
  public Endpoint locate(int process) throws IOException, InterruptedException {
    return isGuest(process)
        ? locateGuest(process)
        : Endpoint.decode(ByteBuffer.wrap(registry.lookUp(process)));
  }

  /** A guest may call, and its connection break, before it has given its address. */
  private synchronized Endpoint locateGuest(int process) throws InterruptedException {
    PeerName name = guests.get(process - shape.processLimit());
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

  /** A key that is yet to be used here comes from a twin that is ahead. */
  @Override
  public synchronized boolean isPortOpen(long portKey) {
    return openPorts.contains(portKey) || portKey > lastPortKey;
  }

  @Override
  public void onUnreachable(int process, String cause) {
    if (isGuest(process)) {
      host.onGuestMissed.accept(process, cause);
      host.onBacklog();
    } else {
      registry.reportUnreachable(process, cause);
    }
  }

  @Override
  public void onNewAddress() {
    host.onBacklog();
  }

  private boolean isGuest(int process) {
    return process >= shape.processLimit();
  }
}
