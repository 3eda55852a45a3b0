package org.hawser.internal.transport.tcp;

import java.io.IOException;
import java.net.ProtocolException;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.transport.compress.Codecs;

/** What links and their rails need from their network. They use no socket or clock of their own. */
interface LinkOwner {
  Pool<PacketBlock> blocks();

  Codecs codecs();

  long nanoTime();

  /** When the present round of reading began. It costs nothing. */
  long roundNanos();

  /** Starts to look for a new connection. It is {@linkplain SocketRail#adopt offered} later. */
  void dial(SocketRail rail, long knownEpoch);

  /** Makes the connection non-blocking, and keeps {@link SocketRail#isReadable} true to it. */
  void watch(SocketRail rail, Connection connection) throws IOException;

  /** The user has asked for a fabric, and two processes have these providers. */
  RuntimeException onUnlikeFabrics(String own, String theirs);

  /** The peer has proved the secret and yet sent nonsense. */
  RuntimeException onGarbage(int process, ProtocolException cause);
}
