package org.hawser.internal.bindings.c;

import java.util.Arrays;
import org.hawser.internal.core.comm.RankGroup;
import org.jspecify.annotations.Nullable;

/**
 * A group behind its handle.
 *
 * @param session the one that it stems from; null if it stems from {@code MPI_Init}
 */
record CGroup(RankGroup ranks, @Nullable CSession session) {
  private static final Handles<CGroup> HANDLES = new Handles<>(Category.GROUP);
  private static final CGroup EMPTY = new CGroup(RankGroup.EMPTY, null);

  static CGroup of(long handle) {
    return handle == Abi.GROUP_EMPTY ? EMPTY : HANDLES.get(handle);
  }

  static @Nullable CSession findSession(long handle) {
    CGroup group = HANDLES.find(handle);
    return group == null ? null : group.session;
  }

  static void free(Pointer handle) {
    if (handle.get() != Abi.GROUP_EMPTY) {
      CSession.count(HANDLES.remove(handle.get()).session, -1);
    }
    handle.set(Abi.GROUP_NULL);
  }

  long register() {
    if (ranks.size() == 0) {
      return Abi.GROUP_EMPTY;
    }
    CSession.count(session, 1);
    return HANDLES.add(this);
  }

  /** Another group of the same session. */
  CGroup with(RankGroup others) {
    return new CGroup(others, session);
  }

  void translate(int count, Pointer own, CGroup other, Pointer translated) {
    int[] given = own.ints(count);
    for (int i = 0; i < count; i++) {
      given[i] = Codes.peerOf(given[i]);
    }
    int[] found = ranks.translate(given, other.ranks);
    for (int i = 0; i < count; i++) {
      translated.set(i, Codes.ofRank(found[i]));
    }
  }

  int[] expand(int count, long triples) {
    int[] flat = new Pointer(triples, Integer.BYTES, "ranges").ints(3 * count);
    int[][] ranges = new int[flat.length / 3][];
    for (int i = 0; i < ranges.length; i++) {
      ranges[i] = Arrays.copyOfRange(flat, 3 * i, 3 * i + 3);
    }
    return ranks.expand(ranges);
  }
}
