package org.hawser.internal.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.hawser.internal.transport.RemoteReads.Fetch;
import org.hawser.internal.transport.RemoteReads.Ticket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who may send to an endpoint and read from it, on the tcp provider over loopback. */
class FabricChannelTest {
  private static final int BYTES = 1 << 20;

  private final List<Side> sides = new ArrayList<>();
  private final MemorySegment secret = Arena.ofAuto().allocate(BYTES).fill((byte) 7);
  private final MemorySegment copy = Arena.ofAuto().allocate(BYTES);
  private Side owner;
  private Side peer;

  private final class Side {
    final Fabric fabric;
    final FabricChannel channel;
    Side listener;

    Side() throws FabricException {
      List<InetAddress> loopback = List.of(InetAddress.getLoopbackAddress());
      fabric = Fabric.open(new Fabric.Settings(true, false, loopback, "", 0, _ -> {}));
      channel = fabric.newChannel();
      sides.add(this);
    }

    void progress() {
      fabric.progress(System.nanoTime());
      FabricOffer offer = channel.review(0, System.nanoTime());
      if (offer != null && listener != null) {
        listener.channel.onOffer(offer);
      }
    }
  }

  @BeforeEach
  void pair() throws Exception {
    assumeTrue(Files.exists(Path.of("/usr/include/rdma/fabric.h")), "needs libfabric-dev");
    owner = new Side();
    peer = new Side();
    owner.listener = peer;
    peer.listener = owner;
    until(() -> owner.channel.isAgreed() && peer.channel.isAgreed());
  }

  @AfterEach
  void release() {
    sides.forEach(side -> side.fabric.release());
  }

  @Test
  void aPayloadIsReadWithItsTicketAlone() {
    Ticket ticket = owner.channel.pairing().expose(secret).ticket();
    assertThat(read(ticket)).isEqualTo(Fetch.State.DONE);
    assertThat(copy.mismatch(secret)).isEqualTo(-1);

    assertNothingIsRead(new Ticket(ticket.pairing(), ticket.key() + 1, ticket.address()));
  }

  @Test
  void keysAreRandom() {
    long[] keys =
        LongStream.range(0, 64)
            .map(_ -> owner.channel.pairing().expose(secret).ticket().key())
            .toArray();
    assertThat(keys).doesNotHaveDuplicates();
    assertThat(LongStream.of(keys).reduce(0, (a, b) -> a | b)).isEqualTo(Long.MAX_VALUE);
    assertThat(LongStream.of(keys).reduce(-1, (a, b) -> a & b)).isZero();
  }

  @Test
  void aProcessThatIsGivenUpCanReadNoMore() {
    Ticket ticket = owner.channel.pairing().expose(secret).ticket();
    assertThat(read(ticket)).isEqualTo(Fetch.State.DONE);

    owner.listener = null;
    owner.channel.shutOut();
    until(() -> owner.fabric.transfers() != null);
    assertNothingIsRead(ticket);
  }

  @Test
  void aMessageWithoutThePairingsNameIsDropped() throws Exception {
    Side stranger = new Side();
    byte[] address = owner.fabric.transfers().address();
    stranger.channel.onOffer(new FabricOffer(1, 0, 0, owner.fabric.kind(), address));
    stranger.progress();
    // More than there are receives, and long enough to have a completion.
    for (int i = 0; i < 2 * Pieces.RECEIVES; i++) {
      send(stranger, -1, 4096);
    }
    send(peer, 42, Long.BYTES);

    Pairing pairing = owner.channel.pairing();
    until(() -> pairing.peek() != Pairing.NONE);
    assertThat(owner.fabric.memory().get(JAVA_LONG, pairing.peek())).isEqualTo(42);
    pairing.consume();
    assertThat(pairing.peek()).isEqualTo(Pairing.NONE);
  }

  @Test
  void aDamagedOfferIsRefused() {
    FabricOffer offer = new FabricOffer(1, 2, 3, "tcp", new byte[300]);
    ByteBuffer bytes = ByteBuffer.allocate(offer.size());
    offer.writeTo(bytes);
    assertThatThrownBy(() -> FabricOffer.readFrom(bytes.flip())).hasMessageContaining("300 bytes");
    assertThatThrownBy(() -> FabricOffer.readFrom(bytes.clear().limit(26)))
        .isInstanceOf(ProtocolException.class);
  }

  private void send(Side from, long word, int bytes) {
    Pairing pairing = from.channel.pairing();
    until(() -> {
      int at = pairing.claim();
      if (at != Pairing.NONE) {
        from.fabric.memory().set(JAVA_LONG, at, word);
      }
      return at != Pairing.NONE && pairing.publish(bytes);
    });
  }

  private void assertNothingIsRead(Ticket ticket) {
    copy.fill((byte) 0);
    assertThat(read(ticket)).isEqualTo(Fetch.State.FAILED);
    assertThat(copy.toArray(JAVA_BYTE)).isEqualTo(new byte[BYTES]);
  }

  private Fetch.State read(Ticket ticket) {
    Fetch fetch = peer.channel.pairing().fetch(ticket, BYTES, copy, (_, _, _, _) -> {});
    Fetch.State[] state = new Fetch.State[1];
    until(() -> {
      state[0] = fetch.advance();
      return state[0] != Fetch.State.UNDER_WAY;
    });
    return state[0];
  }

  private void until(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - start).isLessThan(TimeUnit.SECONDS.toNanos(60));
      sides.forEach(Side::progress);
    }
  }
}
