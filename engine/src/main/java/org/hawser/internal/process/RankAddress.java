package org.hawser.internal.process;

import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.transport.GuestBook;
import org.hawser.internal.transport.tcp.Endpoint;

/**
 * How other jobs find a rank. As bytes, in network order, with any padding after them:
 *
 * <pre>
 * | job: 8 | rank: 2 | replicas: 1 | an {@link Endpoint} for each |
 * </pre>
 *
 * @param job the id of the job's first view, whereas the endpoints have that of the current one
 */
record RankAddress(long job, int rank, List<Endpoint> replicas) {
  private static final int HEADER_BYTES = 11;

  long identity() {
    return job + rank;
  }

  static byte[] encode(long job, int rank, List<byte[]> replicas) {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + replicas.size() * Endpoint.MAX_BYTES);
    out.putLong(job).putChar((char) rank).put((byte) replicas.size());
    replicas.forEach(out::put);
    if (out.position() > GuestBook.MAX_ADDRESS_BYTES) {
      throw new MpiError(ErrorClass.PORT, "the rank has too many replicas to meet other jobs");
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  static RankAddress decode(byte[] bytes) {
    try {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      long job = in.getLong();
      int rank = in.getChar();
      int count = Byte.toUnsignedInt(in.get());
      List<Endpoint> replicas = new ArrayList<>();
      do {
        replicas.add(Endpoint.decode(in));
      } while (replicas.size() < count);
      return new RankAddress(job, rank, replicas);
    } catch (BufferUnderflowException | ProtocolException e) {
      throw new MpiError(ErrorClass.PORT, "an address is cut short or malformed", e);
    }
  }
}
