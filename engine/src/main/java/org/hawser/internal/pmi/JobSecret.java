package org.hawser.internal.pmi;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.KEM;

/**
 * Gives all ranks a secret that a reader of the launcher's store cannot learn. Each rank posts an
 * X25519 key, with which rank 0 makes a one-time pad for it (DHKEM, RFC 9180).
 */
public final class JobSecret {
  private static final int SECRET_BYTES = 32;
  private static final String CURVE = "X25519";
  private static final String PUBLIC_KEY = "key";
  private static final String CAPSULE = "capsule";
  private static final String MASKED = "masked";

  private JobSecret() {}

  /** All ranks call this. It takes two fences. */
  public static byte[] agree(Exchange exchange) throws IOException {
    try {
      KEM kem = KEM.getInstance("DHKEM");
      return exchange.rank() == 0 ? deal(exchange, kem) : receive(exchange, kem);
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot agree on the job's secret: " + e, e);
    }
  }

  private static byte[] deal(Exchange exchange, KEM kem)
      throws IOException, GeneralSecurityException {
    byte[] secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    KeyFactory keys = KeyFactory.getInstance(CURVE);
    exchange.fence();
    for (int rank = 1; rank < exchange.size(); rank++) {
      PublicKey key = keys.generatePublic(new X509EncodedKeySpec(exchange.read(rank, PUBLIC_KEY)));
      KEM.Encapsulated pad = kem.newEncapsulator(key).encapsulate();
      exchange.post(CAPSULE + rank, pad.encapsulation());
      exchange.post(MASKED + rank, xor(secret, pad.key().getEncoded()));
    }
    exchange.fence();
    return secret;
  }

  private static byte[] receive(Exchange exchange, KEM kem)
      throws IOException, GeneralSecurityException {
    KeyPair own = KeyPairGenerator.getInstance(CURVE).generateKeyPair();
    exchange.post(PUBLIC_KEY, own.getPublic().getEncoded());
    exchange.fence();
    exchange.fence();
    byte[] capsule = exchange.read(0, CAPSULE + exchange.rank());
    byte[] pad = kem.newDecapsulator(own.getPrivate()).decapsulate(capsule).getEncoded();
    return xor(exchange.read(0, MASKED + exchange.rank(), SECRET_BYTES), pad);
  }

  private static byte[] xor(byte[] secret, byte[] pad) {
    byte[] result = new byte[SECRET_BYTES];
    for (int i = 0; i < SECRET_BYTES; i++) {
      result[i] = (byte) (secret[i] ^ pad[i]);
    }
    return result;
  }
}
