package org.hawser.internal.core.comm;

import java.nio.ByteBuffer;
import org.hawser.internal.core.match.Engine;

/** The protocols that engines speak for ULFM. A bulletin's first byte says to which it belongs. */
final class Bulletins {
  static final byte GREETING = 0;
  static final byte REVOCATION = 1;
  static final byte VOTE = 2;
  static final byte QUESTION = 3;
  static final byte RESULT = 4;

  final Revocations revocations;
  final Consensus consensus;
  private final Engine engine;

  Bulletins(WorldState world) {
    this.engine = world.engine();
    this.revocations = new Revocations(world);
    this.consensus = new Consensus(engine.incidents(), engine.rank());
  }

  /** No launcher tells of the failure of another job's rank. Only a link to it does. */
  void watch(int guest) {
    engine.exclusively(() -> engine.incidents().post(guest, new byte[] {GREETING}));
  }

  void onFailure(int rank) {
    revocations.onFailure(rank);
    consensus.onFailure();
  }

  void onBulletin(int source, ByteBuffer bulletin) {
    byte kind = bulletin.get();
    if (kind == REVOCATION) {
      revocations.onBulletin(bulletin);
    } else if (kind != GREETING) {
      consensus.onBulletin(source, kind, bulletin);
    }
  }
}
