package org.hawser.internal.core.window;

import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.SharedHeap;

/** What every rank knows of every rank's window, so that the origin can refuse a bad access. */
final class WindowDirectory {
  private static final int BYTES = 0;
  private static final int UNIT = 1;
  private static final int NO_LOCKS = 2;
  private static final int HAS_TWINS = 3;
  private static final int MACHINE_WORD = 4;
  private static final int LOCATION = 5;

  private final long[][] entries;
  private final boolean isDynamic;

  /** Collective. If one rank's arguments are wrong, all throw. */
  WindowDirectory(
      SharingGroup members, Flavor flavor, Object memory, long bytes, long unit, boolean noLocks) {
    boolean hasTwins = members.engine().hasTwins();
    this.entries =
        members.gather(
            bytes,
            unit,
            noLocks ? 1 : 0,
            hasTwins ? 1 : 0,
            members.world().representation().word(),
            members.engine().heaps().locationOf(memory, 0, bytes));
    this.isDynamic = flavor == Flavor.DYNAMIC;
    for (int rank = 0; rank < entries.length; rank++) {
      check(members, rank, entries[rank], flavor);
    }
  }

  private static void check(SharingGroup members, int rank, long[] entry, Flavor flavor) {
    if (entry[BYTES] < 0) {
      throw new MpiError(ErrorClass.SIZE, "rank " + rank + " gave a negative window size");
    } else if (entry[UNIT] <= 0) {
      throw new MpiError(
          ErrorClass.DISP, "rank " + rank + " gave a displacement unit that is not positive");
    } else if (entry[HAS_TWINS] != 0 && flavor == Flavor.SHARED) {
      String reason =
          ("shared-memory windows do not work with replicas, and rank " + rank + " is replicated:")
              + " use an ordinary window, or run without replicas";
      throw members.engine().refuse(new MpiError(ErrorClass.UNSUPPORTED_OPERATION, reason));
    }
  }

  /** Whether the ranks are alike, and any memory that they have is mapped or in a shared heap. */
  boolean couldBeMapped(boolean isMapped) {
    boolean hasAny = isMapped;
    for (long[] entry : entries) {
      boolean isLocated = entry[LOCATION] != SharedHeap.NOWHERE;
      if (entry[MACHINE_WORD] != entries[0][MACHINE_WORD]
          || (entry[BYTES] > 0 && !isLocated && !isMapped)) {
        return false;
      }
      hasAny |= isLocated;
    }
    return hasAny;
  }

  long locationOf(int rank) {
    return entries[rank][LOCATION];
  }

  long bytesOf(int rank) {
    return entries[rank][BYTES];
  }

  long unitOf(int rank) {
    return entries[rank][UNIT];
  }

  int machineWordOf(int rank) {
    return (int) entries[rank][MACHINE_WORD];
  }

  void checkLockable(int rank) {
    if (entries[rank][NO_LOCKS] != 0) {
      throw Epochs.refusal("lock rank " + rank, "its window was created with no_locks=true");
    }
  }

  /** Turns a target that has data into addresses. Only its owner can check a dynamic window. */
  Access locate(Target target) {
    long[] entry = entries[target.rank()];
    String reach;
    try {
      long address = Math.multiplyExact(target.displacement(), entry[UNIT]);
      Access access = new Access(address, target.count(), target.type());
      long start = access.start();
      long end = access.end();
      if (isDynamic || (start >= 0 && end <= entry[BYTES])) {
        return access.simplified();
      }
      reach = "bytes " + start + " to " + end;
    } catch (ArithmeticException e) {
      reach = "more than 2^63 bytes";
    }
    throw outside(target, reach + ", but its window holds " + entry[BYTES] + " bytes");
  }

  static MpiError outside(Target target, String need) {
    return new MpiError(
        ErrorClass.RMA_RANGE,
        ("count " + target.count() + " of " + target.type())
            + (" at displacement " + target.displacement() + " of rank " + target.rank())
            + (" needs " + need));
  }

  boolean isDynamic() {
    return isDynamic;
  }
}
