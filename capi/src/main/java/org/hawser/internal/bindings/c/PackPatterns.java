package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.Map;
import org.hawser.internal.datatype.CopyPattern;
import org.hawser.internal.recording.Calls;
import org.hawser.internal.session.Session;

/** Java's side of the library's {@code packs.c}. */
final class PackPatterns {
  /** The address of the library's count, once it has asked for a pattern. */
  private static volatile long changes;

  private static volatile boolean hasOtherJobs;

  /** Keeps a pattern for each entry of the library's table. Only the main thread comes here. */
  private static final Map<Long, MemorySegment> inUse = new HashMap<>();

  private PackPatterns() {}

  /** Stores a pattern's address, unless the data might need converting. */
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
    if (words != null) {
      MemorySegment pattern = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, words);
      inUse.put(destination, pattern);
      Native.setLong(destination, pattern.address());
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
