package org.hawser.internal.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.hawser.internal.transport.ofi.Pointers.method;
import static org.hawser.internal.transport.ofi.Pointers.word;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.transport.ofi.Pieces.Piece;

/**
 * An endpoint with its domain, its queue and its registrations: libfabric's calls, and no protocol.
 * A call that starts a transfer returns 0, {@link #BUSY} or another negative error.
 */
final class FabricEndpoint {
  static final long BUSY = -FabricAbi.FI_EAGAIN;
  static final int MAX_ADDRESS_BYTES = 256;
  static final int COMPLETIONS_AT_ONCE = 8;

  /** The struct has grown with libfabric's versions. */
  private static final int ERROR_ENTRY_BYTES = 256;

  /** SIGINT, SIGBUS, SIGSEGV and SIGTERM. */
  private static final int[] SIGNALS = {2, 7, 11, 15};

  private static final int SIGACTION_BYTES = 256;

  /** Memory that transfers may use. {@code region} is 0 where the provider need not know of it. */
  final class Registration {
    final MemorySegment memory;
    final long region;

    private Registration(MemorySegment memory, long region) {
      this.memory = memory;
      this.region = region;
    }

    long descriptor() {
      return region == 0 ? 0 : word(region, FabricAbi.FID_MR__MEM_DESC);
    }

    long key() {
      return word(region, FabricAbi.FID_MR__KEY);
    }

    /** What a peer calls its first byte. */
    long remoteAddress() {
      return usesVirtualAddresses ? memory.address() : 0;
    }

    /** Once no transfer uses it. */
    void close() {
      if (registrations.remove(this) && region != 0) {
        closeObject(region);
      }
    }
  }

  private final Libfabric library;
  private final Provider provider;
  private final boolean usesVirtualAddresses;
  private final boolean bindsRegions;

  /** The newest first. */
  private final ArrayDeque<Long> objects = new ArrayDeque<>();

  private final List<Registration> registrations = new ArrayList<>();
  private final MemorySegment result = Arena.ofAuto().allocate(JAVA_LONG);
  private final MemorySegment entries = Arena.ofAuto().allocate(ERROR_ENTRY_BYTES, Long.BYTES);
  private final ByteBuffer entryFields = entries.asByteBuffer().order(ByteOrder.nativeOrder());

  private final long domain;
  private final long addresses;
  private final long queue;
  private final long endpoint;
  private final long send;
  private final long inject;
  private final long receive;
  private final long read;
  private final long readQueue;
  private final long piecesDescriptor;
  private final byte[] address;

  /** The shm provider calls its file by that {@code name}. */
  FabricEndpoint(Libfabric library, Provider provider, Pieces pieces, String name)
      throws FabricException {
    this.library = library;
    this.provider = provider;
    this.usesVirtualAddresses = provider.needs(FabricAbi.FI_MR_VIRT_ADDR);
    this.bindsRegions = provider.needs(FabricAbi.FI_MR_ENDPOINT);
    long out = result.address();
    try (Arena arena = Arena.ofConfined()) {
      long fabric =
          keep(
              library.call(library.function("fi_fabric"), provider.fabricAttributes(), out),
              "fi_fabric");
      long openDomain = method(fabric, FabricAbi.FID_FABRIC__OPS, FabricAbi.FI_OPS_FABRIC__DOMAIN);
      domain = keep(library.call(openDomain, fabric, provider.info(), out), "fi_domain");

      MemorySegment vector = arena.allocate(FabricAbi.SIZEOF_FI_AV_ATTR, Long.BYTES);
      vector.set(JAVA_INT, FabricAbi.FI_AV_ATTR__TYPE, provider.addressVectorType());
      addresses = open(FabricAbi.FI_OPS_DOMAIN__AV_OPEN, vector.address(), "fi_av_open");

      MemorySegment shape = arena.allocate(FabricAbi.SIZEOF_FI_CQ_ATTR, Long.BYTES);
      shape.set(JAVA_LONG, FabricAbi.FI_CQ_ATTR__SIZE, 4L * Pieces.COUNT);
      shape.set(JAVA_INT, FabricAbi.FI_CQ_ATTR__FORMAT, FabricAbi.FI_CQ_FORMAT_MSG);
      queue = open(FabricAbi.FI_OPS_DOMAIN__CQ_OPEN, shape.address(), "fi_cq_open");

      endpoint = openEndpoint(arena);
      if (provider.isSharedMemory()) {
        MemorySegment text = arena.allocateFrom(name);
        long setName = method(endpoint, FabricAbi.FID_EP__CM, FabricAbi.FI_OPS_CM__SETNAME);
        check(library.call(setName, endpoint, text.address(), text.byteSize()), "fi_setname");
      }
      check(bind(endpoint, addresses, 0), "fi_ep_bind");
      check(bind(endpoint, queue, FabricAbi.FI_SEND | FabricAbi.FI_RECV), "fi_ep_bind");
      check(enable(endpoint), "fi_enable");
      address = ownAddress(arena);
      piecesDescriptor =
          register(pieces.memory, FabricAbi.FI_SEND | FabricAbi.FI_RECV | FabricAbi.FI_READ)
              .descriptor();
    } catch (FabricException e) {
      close();
      throw e;
    }
    send = method(endpoint, FabricAbi.FID_EP__MSG, FabricAbi.FI_OPS_MSG__SEND);
    inject = method(endpoint, FabricAbi.FID_EP__MSG, FabricAbi.FI_OPS_MSG__INJECT);
    receive = method(endpoint, FabricAbi.FID_EP__MSG, FabricAbi.FI_OPS_MSG__RECV);
    read = method(endpoint, FabricAbi.FID_EP__RMA, FabricAbi.FI_OPS_RMA__READ);
    readQueue = method(queue, FabricAbi.FID_CQ__OPS, FabricAbi.FI_OPS_CQ__READ);
  }

  byte[] address() {
    return address;
  }

  /** Returns what transfers call that peer. */
  long insert(byte[] peer) throws FabricException {
    try (Arena arena = Arena.ofConfined()) {
      // A provider reads as much as its own addresses have.
      MemorySegment padded = arena.allocate(MAX_ADDRESS_BYTES + 1, Long.BYTES);
      padded.copyFrom(MemorySegment.ofArray(peer));
      long insert = method(addresses, FabricAbi.FID_AV__OPS, FabricAbi.FI_OPS_AV__INSERT);
      if ((int) library.call(insert, addresses, padded.address(), 1, result.address()) != 1) {
        throw new FabricException("provider " + provider.name() + " refuses a peer's address");
      }
      return result.get(JAVA_LONG, 0);
    }
  }

  /** Nothing is cached here: only a provider sees when a C program frees memory. */
  Registration register(MemorySegment memory, long access) throws FabricException {
    long region = 0;
    if (access == FabricAbi.FI_REMOTE_READ || provider.needs(FabricAbi.FI_MR_LOCAL)) {
      long key =
          provider.needs(FabricAbi.FI_MR_PROV_KEY) ? 0 : library.secret() & provider.keyMask();
      long register = method(domain, FabricAbi.FID_DOMAIN__MR, FabricAbi.FI_OPS_MR__REG);
      long bytes = memory.byteSize();
      long out = result.address();
      int error =
          (int) library.call9(register, domain, memory.address(), bytes, access, 0, key, 0, out, 0);
      if (error == -FabricAbi.FI_ENOMEM || error == -FabricAbi.FI_EPERM) {
        throw new FabricException(
            "provider "
                + provider.name()
                + " cannot register memory: raise the limit on locked memory (ulimit -l)");
      }
      check(error, "fi_mr_reg");
      region = result.get(JAVA_LONG, 0);
      if (bindsRegions && (bind(region, endpoint, 0) < 0 || enable(region) < 0)) {
        closeObject(region);
        throw new FabricException("provider " + provider.name() + " cannot enable a region");
      }
    }
    Registration registration = new Registration(memory, region);
    registrations.add(registration);
    return registration;
  }

  int registrationCount() {
    return registrations.size();
  }

  /** Whether a Java program has closed the arena of a buffer that is registered. */
  boolean hasLostMemory() {
    // The first is that of the pieces.
    for (int i = 1; i < registrations.size(); i++) {
      if (!registrations.get(i).memory.scope().isAlive()) {
        return true;
      }
    }
    return false;
  }

  /** The piece is free again at once, and no completion follows. */
  long inject(Piece piece, long peer) {
    int bytes = Pieces.HEADER_BYTES + piece.bytes;
    return library.call9(inject, endpoint, piece.messageAddress(), bytes, peer, 0, 0, 0, 0, 0);
  }

  long send(Piece piece, long peer) {
    return transfer(send, piece, Pieces.HEADER_BYTES + piece.bytes, peer);
  }

  long receive(Piece piece) {
    return transfer(receive, piece, Pieces.MESSAGE_BYTES, -1);
  }

  /** Reads into the piece. */
  long read(Piece piece, long peer, long from, long key) {
    return read(piece, piece.bodyAddress(), piecesDescriptor, peer, from, key);
  }

  /** The piece only gives its context and the length. */
  long read(Piece piece, long into, long descriptor, long peer, long from, long key) {
    return library.call9(
        read, endpoint, into, piece.bytes, descriptor, peer, from, key, piece.context, 0);
  }

  /** How many transfers have succeeded, or {@link #BUSY} for none, or an error. */
  long poll() {
    return library.call9(
        readQueue, queue, entries.address(), COMPLETIONS_AT_ONCE, 0, 0, 0, 0, 0, 0);
  }

  long contextOf(int completion) {
    return entryFields.getLong(
        completion * FabricAbi.SIZEOF_FI_CQ_MSG_ENTRY + FabricAbi.FI_CQ_MSG_ENTRY__OP_CONTEXT);
  }

  long bytesOf(int completion) {
    return entryFields.getLong(
        completion * FabricAbi.SIZEOF_FI_CQ_MSG_ENTRY + FabricAbi.FI_CQ_MSG_ENTRY__LEN);
  }

  /** After {@code FI_EAVAIL}: the context of the transfer that has failed, or 0. */
  long takeFailure() {
    entries.fill((byte) 0);
    long readError = method(queue, FabricAbi.FID_CQ__OPS, FabricAbi.FI_OPS_CQ__READERR);
    return library.call(readError, queue, entries.address(), 0) == 1
        ? entryFields.getLong(FabricAbi.FI_CQ_ERR_ENTRY__OP_CONTEXT)
        : 0;
  }

  /**
   * Discards every transfer. The domain goes too, and with it whatever keys its provider has
   * cached.
   */
  void close() {
    // A region must go before an endpoint that it is bound to, and else after its transfers.
    if (!bindsRegions && !registrations.isEmpty()) {
      closeObject(objects.pop());
    }
    while (!registrations.isEmpty()) {
      registrations.getLast().close();
    }
    while (!objects.isEmpty()) {
      closeObject(objects.pop());
    }
  }

  private long transfer(long function, Piece piece, long bytes, long peer) {
    long at = piece.messageAddress();
    return library.call9(
        function, endpoint, at, bytes, piecesDescriptor, peer, piece.context, 0, 0, 0);
  }

  /** The shm provider takes over signals, among them those that a JVM raises all the time. */
  private long openEndpoint(Arena arena) throws FabricException {
    long sigaction = Libfabric.libc("sigaction");
    long saved = arena.allocate((long) SIGNALS.length * SIGACTION_BYTES, Long.BYTES).address();
    for (int i = 0; i < SIGNALS.length; i++) {
      library.call(sigaction, SIGNALS[i], 0, saved + (long) i * SIGACTION_BYTES);
    }
    try {
      return open(FabricAbi.FI_OPS_DOMAIN__ENDPOINT, provider.info(), "fi_endpoint");
    } finally {
      for (int i = 0; i < SIGNALS.length; i++) {
        library.call(sigaction, SIGNALS[i], saved + (long) i * SIGACTION_BYTES, 0);
      }
    }
  }

  private byte[] ownAddress(Arena arena) throws FabricException {
    MemorySegment name = arena.allocate(MAX_ADDRESS_BYTES, Long.BYTES);
    result.set(JAVA_LONG, 0, MAX_ADDRESS_BYTES);
    long getName = method(endpoint, FabricAbi.FID_EP__CM, FabricAbi.FI_OPS_CM__GETNAME);
    check(library.call(getName, endpoint, name.address(), result.address()), "fi_getname");
    return name.asSlice(0, result.get(JAVA_LONG, 0)).toArray(JAVA_BYTE);
  }

  private long open(int entry, long attributes, String step) throws FabricException {
    long opener = method(domain, FabricAbi.FID_DOMAIN__OPS, entry);
    return keep(library.call(opener, domain, attributes, result.address()), step);
  }

  private long keep(long outcome, String step) throws FabricException {
    check(outcome, step);
    objects.push(result.get(JAVA_LONG, 0));
    return objects.element();
  }

  private void check(long outcome, String step) throws FabricException {
    if ((int) outcome < 0) {
      library.check(outcome, step + " of provider " + provider.name());
    }
  }

  private int bind(long object, long other, long flags) {
    return (int)
        library.call(
            method(object, FabricAbi.FID__OPS, FabricAbi.FI_OPS__BIND), object, other, flags);
  }

  private int enable(long object) {
    return (int)
        library.call(
            method(object, FabricAbi.FID__OPS, FabricAbi.FI_OPS__CONTROL),
            object,
            FabricAbi.FI_ENABLE);
  }

  private void closeObject(long object) {
    long close = method(object, FabricAbi.FID__OPS, FabricAbi.FI_OPS__CLOSE);
    library.call9(close, object, 0, 0, 0, 0, 0, 0, 0, 0);
  }
}
