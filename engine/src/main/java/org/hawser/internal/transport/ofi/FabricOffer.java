package org.hawser.internal.transport.ofi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/**
 * What one side of a {@link FabricChannel} tells the other, over TCP, whenever it changes.
 *
 * <pre>
 * | token: 8 | echo: 8 | received: 8 | length: 2 | kind | length: 2 | address |
 * </pre>
 *
 * @param token its half of the next pairing's name, or 0 while it can take part in none
 * @param echo the other's token, once it is ready for the messages of that pairing; else 0
 * @param received where the other's stream is to go on in that pairing
 * @param kind see {@link Provider#kind}
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record FabricOffer(long token, long echo, long received, String kind, byte[] address) {
  static final FabricOffer NONE = new FabricOffer(0, 0, 0, "", new byte[0]);

  public int size() {
    return 3 * Long.BYTES + 2 * Character.BYTES + kind.getBytes(UTF_8).length + address.length;
  }

  public void writeTo(ByteBuffer out) {
    byte[] name = kind.getBytes(UTF_8);
    out.putLong(token).putLong(echo).putLong(received);
    out.putChar((char) name.length).put(name).putChar((char) address.length).put(address);
  }

  public static FabricOffer readFrom(ByteBuffer in) throws ProtocolException {
    try {
      return new FabricOffer(
          in.getLong(), in.getLong(), in.getLong(), new String(field(in), UTF_8), field(in));
    } catch (BufferUnderflowException e) {
      throw new ProtocolException("an offer of a fabric is cut short");
    }
  }

  private static byte[] field(ByteBuffer in) throws ProtocolException {
    byte[] bytes = new byte[in.getChar()];
    if (bytes.length > FabricEndpoint.MAX_ADDRESS_BYTES) {
      throw new ProtocolException("an offer of a fabric has a field of " + bytes.length + " bytes");
    }
    in.get(bytes);
    return bytes;
  }
}
