package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.World;
import org.hawser.internal.datatype.CopyPattern;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.memory.CFunctions;
import org.hawser.internal.recording.Calls;
import org.hawser.internal.session.Session;

/** Java's side of the library's {@code packs.c}. */
final class PackPatterns {
  /** The address of the library's count, once it has asked for a pattern. */
  private static volatile long changes;

  private static volatile boolean hasOtherJobs;

  private PackPatterns() {}

  /** Stores a pattern, which the library frees, unless the data might need converting. */
  static void describe(long typeHandle, long commHandle, long changesAddress, long destination) {
    changes = changesAddress;
    CDatatype type = CDatatype.find(typeHandle);
    Session session = Session.current();
    if (type == null
        || !type.isCommitted()
        || CComm.find(commHandle) == null
        || System.getenv(Calls.VARIABLE) != null
        || hasOtherJobs
        || session.parent() != null
        || session.world().everyone().team().isMixed()) {
      return;
    }
    long[] words = CopyPattern.of(type.map);
    long pattern = words == null ? 0 : CFunctions.call("malloc", Memory.sizeOf(words));
    if (words != null && pattern != 0) {
      Memory.copy(words, 0, Native.ALL, pattern, Memory.sizeOf(words));
      Native.setLong(destination, pattern);
    }
  }

  /** Another job may run on unlike machines. */
  static void beforeMeetingOtherJobs() {
    hasOtherJobs = true;
    outdate();
  }

  /** Only a change matters, so two threads may well count as one. */
  static void outdate() {
    long address = changes;
    if (address != 0) {
      Native.setLong(address, Native.getLong(address) + 1);
    }
  }
}
