package org.hawser.internal.transport.tcp;

import java.util.function.Supplier;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.InPlace;
import org.hawser.internal.transport.Link;
import org.hawser.internal.transport.RemoteReads;
import org.jspecify.annotations.Nullable;

/** Stands for a {@link TcpLink}, which takes its buffers only when it is first used. */
final class LazyLink implements Link {
  private final Supplier<TcpLink> opener;
  private @Nullable TcpLink link;

  LazyLink(Supplier<TcpLink> opener) {
    this.opener = opener;
  }

  @Override
  public int maxPayloadBytes() {
    return Packet.MAX_PAYLOAD_BYTES;
  }

  @Override
  public int pieceAt(long position) {
    return position == 0 ? Packet.SEGMENT_PAYLOAD_BYTES : Packet.MAX_PAYLOAD_BYTES;
  }

  @Override
  public @Nullable Frame claim(int kind, int payloadBytes) {
    return real().claim(kind, payloadBytes);
  }

  @Override
  public boolean sendsInPlace() {
    return real().sendsInPlace();
  }

  @Override
  public @Nullable Frame claimInPlace(int kind, int payloadBytes, InPlace payload) {
    return real().claimInPlace(kind, payloadBytes, payload);
  }

  @Override
  public void publish() {
    real().publish();
  }

  @Override
  public long mark() {
    return real().mark();
  }

  @Override
  public boolean hasLetGo(long mark) {
    return real().hasLetGo(mark);
  }

  @Override
  public @Nullable RemoteReads remoteReads() {
    return real().remoteReads();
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
      link = opener.get();
    }
    return link;
  }
}
