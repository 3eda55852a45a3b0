package org.hawser.internal.pmi;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.Base64;

/** Bytes by rank and topic, in the launcher's store. Anybody on the network may be reading it. */
public final class Exchange {
  static final int MAX_BYTES = Pmi.MAX_VALUE_CHARS / 4 * 3;
  private static final String KEY_PREFIX = "hawser-";

  private final Pmi pmi;

  public Exchange(Pmi pmi) {
    this.pmi = pmi;
  }

  public int rank() {
    return pmi.rank();
  }

  public int size() {
    return pmi.size();
  }

  /** Others can read it after the next {@link #fence}. */
  public void post(String topic, byte[] value) throws IOException {
    if (value.length == 0 || value.length > MAX_BYTES) {
      throw new IOException("PMI cannot carry a " + topic + " of " + value.length + " bytes");
    }
    pmi.put(KEY_PREFIX + topic, Base64.getUrlEncoder().withoutPadding().encodeToString(value));
  }

  public void fence() throws IOException {
    pmi.fence();
  }

  public byte[] read(int owner, String topic) throws IOException {
    try {
      return Base64.getUrlDecoder().decode(pmi.get(owner, KEY_PREFIX + topic));
    } catch (IllegalArgumentException e) {
      throw damaged(owner, topic);
    }
  }

  public byte[] read(int owner, String topic, int length) throws IOException {
    byte[] value = read(owner, topic);
    if (value.length != length) {
      throw damaged(owner, topic);
    }
    return value;
  }

  private static ProtocolException damaged(int owner, String topic) {
    return new ProtocolException("the launcher holds a damaged " + topic + " for rank " + owner);
  }
}
