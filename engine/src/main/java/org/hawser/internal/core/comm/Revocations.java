package org.hawser.internal.core.comm;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import org.hawser.internal.core.match.Incidents;

/**
 * Spreads the word that a communicator is revoked. Each member that hears it tells those at a
 * distance of 1, 2, 4 and so on in either direction, passing over failed ones. So it needs no
 * particular member, and none sends more than a logarithm of messages. Under the engine's lock.
 *
 * <pre>
 * | REVOCATION | context: 8 | each member's identity: 8 ... |
 * </pre>
 */
final class Revocations {
  /** So many are told again when a member fails, which may have been dead when it was told. */
  private static final int REMEMBERED = 64;

  /** A member that this process does not know has the rank -1. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  private record Word(byte[] bulletin, int[] members) {}

  private final WorldState world;
  private final Incidents incidents;
  private final ArrayDeque<Word> recent = new ArrayDeque<>();

  Revocations(WorldState world) {
    this.world = world;
    this.incidents = world.engine().incidents();
  }

  void revoke(long context, int[] members) {
    ByteBuffer bulletin = ByteBuffer.allocate(1 + Long.BYTES * (1 + members.length));
    bulletin.put(Bulletins.REVOCATION).putLong(context);
    for (int member : members) {
      bulletin.putLong(world.identityOf(member));
    }
    begin(context, new Word(bulletin.array(), members));
  }

  void onBulletin(ByteBuffer bulletin) {
    long context = bulletin.getLong();
    if (!incidents.isClosed(context)) {
      int[] members = new int[bulletin.remaining() / Long.BYTES];
      Arrays.setAll(members, _ -> world.engineRankOf(bulletin.getLong()));
      revoke(context, members);
    }
  }

  void onFailure(int rank) {
    for (Word word : recent) {
      if (Arrays.stream(word.members).anyMatch(member -> member == rank)) {
        tell(word);
      }
    }
  }

  private void begin(long context, Word word) {
    if (incidents.revoke(context)) {
      if (recent.size() == REMEMBERED) {
        recent.remove();
      }
      recent.add(word);
      tell(word);
    }
  }

  private void tell(Word word) {
    int own = world.engine().rank();
    int[] live =
        Arrays.stream(word.members)
            .filter(member -> member >= 0 && !incidents.hasFailed(member))
            .toArray();
    int place = RankGroup.of(live).rankOf(own);
    BitSet told = new BitSet();
    for (int distance = 1; distance < live.length; distance *= 2) {
      told.set((place + distance) % live.length);
      told.set(Math.floorMod(place - distance, live.length));
    }
    told.stream().forEach(other -> incidents.post(live[other], word.bulletin));
  }
}
