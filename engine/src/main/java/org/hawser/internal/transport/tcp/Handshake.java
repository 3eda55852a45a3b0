package org.hawser.internal.transport.tcp;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Opens every connection. Each side proves that it knows a secret, without showing it.
 *
 * <pre>
 * listener   | "HWSR": 4 | version: 4 | nonce: 16 |
 * caller     | callee: 12 | caller: 12 | purpose: 8 | nonce: 16 | proof: 32 |
 * listener   | proof: 32 |
 * </pre>
 *
 * A proof is HMAC-SHA256 over the speaker's role and everything before the caller's proof. The
 * sizes are fixed, and a stranger gets nothing but the first line.
 */
public final class Handshake {
  /** What a caller says. What {@code purpose} means is up to the two programs. */
  public record Greeting(PeerName callee, PeerName caller, long purpose) {}

  /** The listener's knowledge. */
  public interface Secrets {
    /** The secret that this greeting must prove, or null to refuse it. Nothing is proved yet. */
    byte @Nullable [] secretFor(Greeting greeting);
  }

  /** The listener did not prove the secret, most likely because it did not take the caller's. */
  static final class RefusedException extends ProtocolException {
    private static final long serialVersionUID = 1;

    RefusedException() {
      super("another process listens there, or it has another secret");
    }
  }

  private static final int MAGIC = 0x48575352;
  private static final int VERSION = 1;
  private static final int NONCE_BYTES = 16;
  private static final int PROOF_BYTES = 32;
  private static final int CHALLENGE_BYTES = 8 + NONCE_BYTES;
  private static final int GREETING_BYTES = 32 + NONCE_BYTES;
  private static final byte CALLER = 1;
  private static final byte LISTENER = 2;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Handshake() {}

  /** Returns {@code channel}, now proved. */
  static SocketChannel call(SocketChannel channel, Greeting greeting, byte[] secret)
      throws IOException {
    call(channel.socket().getInputStream(), channel.socket().getOutputStream(), greeting, secret);
    return channel;
  }

  /** The caller's side. It returns only if the listener is the callee and knows the secret. */
  public static void call(InputStream in, OutputStream out, Greeting greeting, byte[] secret)
      throws IOException {
    byte[] challenge = read(in, CHALLENGE_BYTES);
    ByteBuffer header = ByteBuffer.wrap(challenge);
    if (header.getInt() != MAGIC) {
      throw new ProtocolException("another program listens there");
    } else if (header.getInt() != VERSION) {
      throw new ProtocolException("another release of Hawser listens there");
    }
    ByteBuffer answer = ByteBuffer.allocate(GREETING_BYTES + PROOF_BYTES);
    answer.putLong(greeting.callee.job()).putInt(greeting.callee.process());
    answer.putLong(greeting.caller.job()).putInt(greeting.caller.process());
    answer.putLong(greeting.purpose).put(nonce());
    out.write(answer.put(proof(secret, CALLER, challenge, answer.array())).array());
    out.flush();
    byte[] theirs = in.readNBytes(PROOF_BYTES);
    if (!MessageDigest.isEqual(theirs, proof(secret, LISTENER, challenge, answer.array()))) {
      throw new RefusedException();
    }
  }

  static Greeting answer(SocketChannel channel, Secrets secrets) throws IOException {
    return answer(channel.socket().getInputStream(), channel.socket().getOutputStream(), secrets);
  }

  /** The listener's side. It returns only a greeting that was proved. */
  public static Greeting answer(InputStream in, OutputStream out, Secrets secrets)
      throws IOException {
    byte[] challenge =
        ByteBuffer.allocate(CHALLENGE_BYTES).putInt(MAGIC).putInt(VERSION).put(nonce()).array();
    out.write(challenge);
    out.flush();
    byte[] answer = read(in, GREETING_BYTES + PROOF_BYTES);
    ByteBuffer fields = ByteBuffer.wrap(answer);
    Greeting greeting =
        new Greeting(
            new PeerName(fields.getLong(), fields.getInt()),
            new PeerName(fields.getLong(), fields.getInt()),
            fields.getLong());
    byte[] secret = secrets.secretFor(greeting);
    byte[] theirs = Arrays.copyOfRange(answer, GREETING_BYTES, answer.length);
    if (secret == null
        || !MessageDigest.isEqual(theirs, proof(secret, CALLER, challenge, answer))) {
      throw new ProtocolException("the caller has the wrong process or the wrong secret");
    }
    out.write(proof(secret, LISTENER, challenge, answer));
    out.flush();
    return greeting;
  }

  private static byte[] proof(byte[] secret, byte role, byte[] challenge, byte[] answer) {
    Mac mac = mac(secret);
    mac.update(role);
    mac.update(challenge);
    mac.update(answer, 0, GREETING_BYTES);
    return mac.doFinal();
  }

  static Mac mac(byte[] secret) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret, mac.getAlgorithm()));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has HmacSHA256", e);
    }
  }

  /** In a copy of a process, whose generator has the same bytes in store as its original's. */
  public static void reseed(long distinct) {
    RANDOM.setSeed(distinct);
  }

  private static byte[] nonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    return nonce;
  }

  private static byte[] read(InputStream in, int length) throws IOException {
    byte[] bytes = new byte[length];
    new DataInputStream(in).readFully(bytes);
    return bytes;
  }
}
