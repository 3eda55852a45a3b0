package org.hawser.internal.core.dynamic;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** A port as text: the key that tells it from its rank's other ports, and that one's address. */
final class PortName {
  private static final String PREFIX = "hawser:";

  final long key;
  final byte[] address;

  PortName(long key, byte[] address) {
    this.key = key;
    this.address = address;
  }

  static PortName parse(@Nullable String text) {
    // Programs pass names on in arrays of a fixed size, padding and all.
    String name = text == null ? "" : text.trim();
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(name.substring(name.indexOf(':') + 1));
      if (name.startsWith(PREFIX) && bytes.length > Long.BYTES && bytes[0] < 0) {
        return new PortName(
            ByteBuffer.wrap(bytes).getLong(), Arrays.copyOfRange(bytes, Long.BYTES, bytes.length));
      }
    } catch (IllegalArgumentException notBase64) {
      // It is refused below like any other text.
    }
    throw new MpiError(ErrorClass.PORT, "\"" + text + "\" is not a name that openPort gave");
  }

  @Override
  public String toString() {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES + address.length).putLong(key).put(address);
    return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
  }
}
