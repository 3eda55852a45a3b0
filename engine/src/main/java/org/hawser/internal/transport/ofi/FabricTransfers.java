package org.hawser.internal.transport.ofi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.transport.ofi.FabricEndpoint.Registration;
import org.hawser.internal.transport.ofi.Pieces.Piece;
import org.jspecify.annotations.Nullable;

/**
 * All that is under way on one endpoint. It keeps receives posted, lends the other pieces to {@link
 * Pairing}s, and tells those what has completed. It may be closed at any moment, which is the only
 * sure way to stop a transfer. Every call then finds it busy.
 */
final class FabricTransfers {
  /** Further buffers go through the pieces. */
  private static final int MAX_REGISTRATIONS = 256;

  /** A peer's endpoint. Only the shm provider's has a {@code guard}. */
  record Peer(long address, @Nullable RegionGuard guard) {}

  final Pieces pieces;
  final int injectBytes;
  final int maxTransferBytes;

  /** How often it has been polled. */
  long polls;

  private final Fabric fabric;
  private final FabricEndpoint endpoint;
  private final Libfabric library;
  private final @Nullable RegionGuard ownGuard;
  private final ArrayDeque<Piece> unposted = new ArrayDeque<>();

  /** The last to come back is still in the cache. */
  private final ArrayDeque<Piece> free = new ArrayDeque<>();

  /** By the index of a piece whose send or read is in flight. */
  private final @Nullable Pairing[] users = new Pairing[Pieces.COUNT];

  private final LongMap<Pairing> pairings = new LongMap<>();

  /** An address may be inserted only once. */
  private final Map<String, Peer> peers = new HashMap<>();

  private final List<RegionGuard> guards = new ArrayList<>();
  private boolean isClosed;

  FabricTransfers(Fabric fabric, Libfabric library, Provider provider, Pieces pieces, String name)
      throws FabricException {
    this.fabric = fabric;
    this.pieces = pieces;
    this.injectBytes = provider.injectBytes();
    this.maxTransferBytes = provider.maxTransferBytes();
    this.endpoint = new FabricEndpoint(library, provider, pieces, name);
    this.library = library;
    try {
      this.ownGuard = provider.isSharedMemory() ? new RegionGuard(library, name, true) : null;
    } catch (FabricException e) {
      close();
      throw e;
    }
    for (int i = 0; i < Math.min(Pieces.RECEIVES, provider.receiveQueueSize()); i++) {
      unposted.add(pieces.get(i));
    }
    int transmits = Math.min(Pieces.COUNT - Pieces.RECEIVES, provider.transmitQueueSize());
    for (int i = 0; i < transmits; i++) {
      free.add(pieces.get(Pieces.RECEIVES + i));
    }
  }

  byte[] address() {
    return endpoint.address();
  }

  boolean isClosed() {
    return isClosed;
  }

  Peer peerAt(byte[] address) throws FabricException {
    String key = HexFormat.of().formatHex(address);
    Peer peer = peers.get(key);
    if (peer == null) {
      RegionGuard guard =
          ownGuard == null
              ? null
              : new RegionGuard(library, new String(address, UTF_8).trim(), false);
      if (guard != null) {
        guards.add(guard);
      }
      peer = new Peer(endpoint.insert(address), guard);
      peers.put(key, peer);
    }
    return peer;
  }

  /** Only messages that name such a pairing are taken. */
  void admit(Pairing pairing) {
    pairings.put(pairing.name, pairing);
  }

  void dismiss(Pairing pairing) {
    pairings.remove(pairing.name);
  }

  /** Null if that memory cannot be registered. */
  @Nullable Registration register(MemorySegment memory, long access) {
    if (isClosed || !memory.scope().isAlive() || endpoint.registrationCount() > MAX_REGISTRATIONS) {
      return null;
    }
    try {
      return endpoint.register(memory, access);
    } catch (FabricException e) {
      fabric.warn(e.getMessage() + "; some long messages are copied");
      return null;
    }
  }

  /** A piece to fill, or null. It stays free unless it is {@linkplain #take taken}. */
  @Nullable Piece nextFree() {
    return isClosed ? null : free.peek();
  }

  Piece take() {
    return free.pop();
  }

  void give(Piece piece) {
    free.push(piece);
  }

  /** A piece that has brought a message is posted again at the next poll, when nobody waits. */
  void recycle(Piece piece) {
    unposted.add(piece);
  }

  long inject(Piece piece, Peer peer) {
    long result = enter(peer) ? endpoint.inject(piece, peer.address) : FabricEndpoint.BUSY;
    leave(peer);
    return result;
  }

  long send(Piece piece, Pairing user) {
    Peer peer = user.peer;
    return track(
        enter(peer) ? endpoint.send(piece, peer.address) : FabricEndpoint.BUSY, piece, user);
  }

  /** Into the piece, or else to {@code position} of a registered buffer. */
  long read(
      Piece piece, Pairing user, long from, long key, @Nullable Registration into, long position) {
    long peer = user.peer.address;
    long result;
    if (!isSafe() || !enter(user.peer)) {
      result = FabricEndpoint.BUSY;
    } else if (into == null) {
      result = endpoint.read(piece, peer, from, key);
    } else {
      long at = into.memory.address() + position;
      result = endpoint.read(piece, at, into.descriptor(), peer, from, key);
    }
    return track(result, piece, user);
  }

  void poll() {
    polls++;
    if (!isSafe()) {
      return;
    }
    boolean isGuarded = ownGuard != null && fabric.outlivesPeers();
    long result = !isGuarded || enterAll() ? postAndPoll() : FabricEndpoint.BUSY;
    long failed = result == -FabricAbi.FI_EAVAIL ? endpoint.takeFailure() : 0;
    if (isGuarded) {
      leaveAll();
    }
    if (result == -FabricAbi.FI_EAVAIL) {
      onCompletion(failed, -1);
    } else if (result < 0 && result != FabricEndpoint.BUSY) {
      close();
    }
    for (int i = 0; i < result; i++) {
      onCompletion(endpoint.contextOf(i), Math.max(0, endpoint.bytesOf(i)));
    }
  }

  void close() {
    if (!isClosed) {
      isClosed = true;
      endpoint.close();
      if (ownGuard != null) {
        ownGuard.deleteFiles();
        ownGuard.unmap();
      }
      guards.forEach(RegionGuard::unmap);
      fabric.onChange();
    }
  }

  /** Whether the provider may be let to touch the registered memory. */
  private boolean isSafe() {
    if (!isClosed && endpoint.hasLostMemory()) {
      close();
    }
    return !isClosed;
  }

  private long postAndPoll() {
    for (Piece piece = unposted.peek(); piece != null; piece = unposted.peek()) {
      long result = endpoint.receive(piece);
      if (result == FabricEndpoint.BUSY) {
        break;
      } else if (result < 0) {
        return result;
      }
      unposted.remove();
    }
    return endpoint.poll();
  }

  /** {@code bytes} is negative after a failure. */
  private void onCompletion(long context, long bytes) {
    int index = pieces.indexOf(context);
    if (index < 0) {
      return; // An injected message has failed, whose link will fall silent.
    }
    Piece piece = pieces.get(index);
    if (index >= Pieces.RECEIVES) {
      Pairing user = users[index];
      users[index] = null;
      if (user != null) {
        user.onTransferred(piece, bytes >= 0);
      }
      return;
    }
    boolean isMessage = bytes >= Pieces.HEADER_BYTES && bytes <= Pieces.MESSAGE_BYTES;
    Pairing receiver = isMessage ? pairings.get(piece.pairing()) : null;
    piece.bytes = (int) bytes - Pieces.HEADER_BYTES;
    if (receiver == null || !receiver.onMessage(piece)) {
      recycle(piece);
    }
  }

  private long track(long result, Piece piece, Pairing user) {
    leave(user.peer);
    if (result == 0) {
      users[piece.index] = user;
    }
    return result;
  }

  private boolean enter(Peer peer) {
    return !isClosed
        && (ownGuard == null
            || peer.guard == null
            || !fabric.outlivesPeers()
            || (ownGuard.tryEnter() && peer.guard.tryEnter()));
  }

  private void leave(Peer peer) {
    if (ownGuard != null && peer.guard != null) {
      peer.guard.leave();
      ownGuard.leave();
    }
  }

  /** To complete a transfer, the provider locks its target's region too. */
  private boolean enterAll() {
    boolean isEntered = ownGuard == null || ownGuard.tryEnter();
    for (int i = Pieces.RECEIVES; i < Pieces.COUNT && isEntered; i++) {
      Pairing user = users[i];
      isEntered = user == null || enter(user.peer);
    }
    return isEntered;
  }

  private void leaveAll() {
    for (int i = Pieces.RECEIVES; i < Pieces.COUNT; i++) {
      Pairing user = users[i];
      if (user != null) {
        leave(user.peer);
      }
    }
    if (ownGuard != null) {
      ownGuard.leave();
    }
  }
}
