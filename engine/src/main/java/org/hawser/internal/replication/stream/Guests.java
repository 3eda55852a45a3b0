package org.hawser.internal.replication.stream;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.membership.Membership;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.GuestBook;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of other jobs. Their streams are like any other, but no launcher knows both ends:
 *
 * <ul>
 *   <li>A guest's number is a decision, since a guest may call at any time.
 *   <li>Each replica opens its link to each of a guest's with its rank's address.
 *   <li>A rank passes the verdicts on its own replicas on to its guests.
 * </ul>
 */
final class Guests {
  private final Peers peers;
  private final List<Guest> byNumber = new ArrayList<>();
  private final LongMap<Guest> byIdentity = new LongMap<>();
  private final LongMap<Guest> byProcess = new LongMap<>();

  /** Processes whose links are not read yet. Each has proved that it is this user's. */
  private final List<Integer> strangers = new ArrayList<>(0);

  private volatile @Nullable GuestBook book;

  /** The processes in this rank's own address. */
  private @Nullable List<Integer> twins;

  Guests(Peers peers) {
    this.peers = peers;
  }

  void welcome(GuestBook opened) {
    book = opened;
  }

  /** Any thread may ask. */
  boolean areWelcome() {
    return book != null;
  }

  Guest get(int rank) {
    return byNumber.get(rank - peers.shape.processLimit());
  }

  @Nullable Guest ofProcess(int process) {
    return byProcess.get(process);
  }

  /** Null on a follower, until its leader has given that rank a number. */
  @Nullable Guest enter(byte[] address, Decisions decisions) {
    Guest guest = byIdentity.get(requireNonNull(book).read(address).identity());
    if (guest != null || peers.membership.leaderOf(peers.rank) != peers.self) {
      return guest;
    }
    decisions.record(Decision.GUEST, 0, 0, address);
    return add(address);
  }

  /** Gives the next number. */
  Guest add(byte[] address) {
    GuestBook.Entry entry = requireNonNull(book).read(address);
    Guest guest =
        new Guest(peers.shape.processLimit() + byNumber.size(), address, entry.processes());
    byNumber.add(guest);
    byIdentity.put(entry.identity(), guest);
    for (int process : guest.processes) {
      byProcess.put(process, guest);
    }
    peers.isMixed |= guest.processes.length > 1 || peers.shape.isReplicated();
    return guest;
  }

  String describe(Guest guest) {
    return requireNonNull(book).describe(guest.address);
  }

  void onCall(int process) {
    strangers.add(process);
  }

  boolean areAnyStrangers() {
    return !strangers.isEmpty();
  }

  /** Has the links read whose ranks have a number by now. */
  void placeStrangers(Decisions decisions) {
    strangers.removeIf(process -> {
      Guest guest = byProcess.get(process);
      Frame first = guest == null ? peers.network.linkTo(process).peek() : null;
      if (first != null) {
        guest = enter(addressIn(first), decisions);
      }
      if (guest != null) {
        peers.listenTo(peerOf(guest, process));
      }
      return guest != null;
    });
  }

  /** Nobody knows where to call them back, so their links could never be flushed. */
  void dismissStrangers() {
    strangers.removeIf(process -> {
      boolean isUnknown = !byProcess.containsKey(process);
      if (isUnknown) {
        peers.network.forget(process);
      }
      return isUnknown;
    });
  }

  Peer peerOf(Guest guest, int process) {
    for (Peer peer : meet(guest)) {
      if (peer.process == process) {
        return peer;
      }
    }
    throw peers.garbage(guest.rank, "an address that is not its own");
  }

  /** The guest's replicas, to which this process introduces itself the first time. */
  List<Peer> meet(Guest guest) {
    while (guest.peers.size() < guest.processes.length) {
      int replica = guest.peers.size();
      guest.peers.add(peers.open(guest.processes[replica], guest.rank, replica));
      introduce(guest.peers.getLast());
    }
    return guest.peers;
  }

  /** How many replicas this rank has in the eyes of its guests. */
  int ownReplicas() {
    return twins().size();
  }

  /** And which of them this process is. */
  int ownReplica() {
    return twins().indexOf(peers.self);
  }

  /** The process that delivers a guest's messages here, or {@link Membership#NOBODY}. */
  int feederOf(int rank) {
    Guest guest = get(rank);
    int replica = guest.feeder(ownReplica());
    return replica == Membership.NOBODY ? replica : meet(guest).get(replica).process;
  }

  void onTwinGone(int twin) {
    for (Guest guest : byNumber) {
      guest.peers.forEach(peer -> tellIfGone(peer, twin));
    }
  }

  private void introduce(Peer peer) {
    byte[] address = requireNonNull(book).ownAddress();
    Frame frame = peer.claim(StreamFrames.INTRODUCTION, address.length);
    assert frame != null || peer.isMuted() : "a new link has room";
    if (frame != null) {
      frame.fill(address, 0, Layout.CONTIGUOUS, 0);
      peer.publish();
    }
    twins().forEach(twin -> tellIfGone(peer, twin));
  }

  private void tellIfGone(Peer peer, int twin) {
    if (twins().contains(twin) && !peers.membership.isLive(twin)) {
      peer.tell(StreamFrames.GONE, twins().indexOf(twin));
    }
  }

  private byte[] addressIn(Frame frame) {
    if (frame.kind() != StreamFrames.INTRODUCTION
        || frame.payloadBytes() > GuestBook.MAX_ADDRESS_BYTES) {
      throw peers.failures.fail("a process of another job called, and did not say who it is");
    }
    byte[] address = new byte[frame.payloadBytes()];
    frame.drain(address, 0, Layout.CONTIGUOUS);
    return address;
  }

  private List<Integer> twins() {
    if (twins == null) {
      GuestBook opened = requireNonNull(book);
      twins = Arrays.stream(opened.read(opened.ownAddress()).processes()).boxed().toList();
    }
    return twins;
  }
}
