package org.hawser.internal.core.comm;

import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * What a member brings to an agreement, and also what they all get. Bits stand for members.
 *
 * @param flags the flag of the first group in the high half, and that of the second in the low
 * @param failed those that any voter knows to have failed
 * @param acknowledged those whose failure every voter has acknowledged
 */
record Ballot(long flags, BitSet failed, BitSet acknowledged) {
  static Ballot read(ByteBuffer in) {
    return new Ballot(in.getLong(), readBits(in), readBits(in));
  }

  Ballot with(Ballot other) {
    BitSet anyFailed = (BitSet) failed.clone();
    BitSet allAcknowledged = (BitSet) acknowledged.clone();
    anyFailed.or(other.failed);
    allAcknowledged.and(other.acknowledged);
    return new Ballot(flags & other.flags, anyFailed, allAcknowledged);
  }

  boolean hasUnacknowledged() {
    return failed.stream().anyMatch(member -> !acknowledged.get(member));
  }

  byte[] encode() {
    byte[] first = failed.toByteArray();
    byte[] second = acknowledged.toByteArray();
    return ByteBuffer.allocate(Long.BYTES + 2 * Integer.BYTES + first.length + second.length)
        .putLong(flags)
        .putInt(first.length)
        .put(first)
        .putInt(second.length)
        .put(second)
        .array();
  }

  private static BitSet readBits(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return BitSet.valueOf(bytes);
  }
}
