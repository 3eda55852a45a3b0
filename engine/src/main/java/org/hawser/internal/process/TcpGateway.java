package org.hawser.internal.process;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hawser.internal.core.collective.RankLocations;
import org.hawser.internal.core.comm.Gateway;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.transport.GuestBook;
import org.hawser.internal.transport.tcp.Endpoint;
import org.jspecify.annotations.Nullable;

/** Reaches other jobs over TCP, with the user's key as the secret. */
final class TcpGateway implements Gateway, GuestBook {
  /** A port's process listens already, so there is nothing to wait for but the network. */
  private static final long PORT_PATIENCE_MILLIS = 3_000;

  private final ProcessEngine process;

  // Those that the program has admitted, so that twins know the same ones at the same points.
  private final Map<Integer, Long> identityByGuest = new ConcurrentHashMap<>();
  private final Map<Long, Integer> guestByIdentity = new ConcurrentHashMap<>();

  private byte @Nullable [] ownAddress;

  TcpGateway(ProcessEngine process) {
    this.process = process;
  }

  @Override
  public RankLocations locations() {
    return process.locations;
  }

  @Override
  public long job() {
    return process.jobId;
  }

  @Override
  public long identityOfGuest(int engineRank) {
    return requireNonNull(identityByGuest.get(engineRank));
  }

  @Override
  public int findGuest(long identity) {
    return guestByIdentity.getOrDefault(identity, -1);
  }

  @Override
  public byte[] address() {
    process.engine.control().welcome(this);
    return ownAddress();
  }

  @Override
  public synchronized byte[] ownAddress() {
    if (ownAddress == null) {
      try {
        process.links().addressBook().welcomeGuests();
      } catch (IOException e) {
        throw new MpiError(ErrorClass.OTHER, "cannot read or make the user's key: " + e, e);
      }
      ownAddress =
          RankAddress.encode(process.jobId, process.engine.rank(), process.endpointsOfRank());
    }
    return ownAddress;
  }

  @Override
  public Entry read(byte[] address) {
    RankAddress rank = RankAddress.decode(address);
    int[] processes = new int[rank.replicas().size()];
    try {
      for (int replica = 0; replica < processes.length; replica++) {
        processes[replica] = process.links().addressBook().admit(rank.replicas().get(replica));
      }
    } catch (IOException e) {
      throw new MpiError(ErrorClass.PORT, "a wrong address: " + e.getMessage(), e);
    }
    return new Entry(rank.identity(), processes);
  }

  @Override
  public String describe(byte[] address) {
    return "rank " + RankAddress.decode(address).rank() + " of a connected job";
  }

  @Override
  public int admit(byte[] address) {
    RankAddress rank = RankAddress.decode(address);
    if (rank.job() == process.jobId) {
      return rank.rank();
    }
    return process.engine.inOrder(() -> {
      int guest = process.engine.admit(address);
      identityByGuest.put(guest, rank.identity());
      guestByIdentity.put(rank.identity(), guest);
      return guest;
    });
  }

  @Override
  public long openPort() {
    return process.links().addressBook().openPort();
  }

  @Override
  public void closePort(long key) {
    process.links().addressBook().closePort(key);
  }

  /** The first replica that can be reached answers for its rank. */
  @Override
  public void checkPort(byte[] address, long key) {
    IOException failure = null;
    for (Endpoint replica : RankAddress.decode(address).replicas()) {
      try {
        if (!process.links().tcp().hasPort(replica, key, PORT_PATIENCE_MILLIS)) {
          throw new MpiError(ErrorClass.PORT, "the port is closed");
        }
        return;
      } catch (IOException e) {
        failure = e;
      }
    }
    throw new MpiError(
        ErrorClass.PORT,
        "the port cannot be reached: " + requireNonNull(failure).getMessage(),
        failure);
  }
}
