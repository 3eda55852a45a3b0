package org.hawser.internal.replication.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;

/**
 * One replica's copy of its rank's journal. The preloaded library writes and replays the records.
 * Two <em>carriers</em> bring them from the leader to its twins: the engine while there is one, and
 * otherwise the launcher. An offset counts the journal's bytes since the job began.
 *
 * <p>Each word has one writer, and where several writers know a bound the largest holds. The layout
 * is that of {@code struct journal} in {@code journal.h}.
 *
 * <pre>
 *     0  words of the launcher     128  words of the engine     256  words of the library
 *  1024  a reason to give up      2048  installed folders      8192  the library's own
 * 24576  the checkpoints' folder   28672  Hawser's own folders
 * 65536  the ring of records, each a multiple of 32 bytes that starts with its size
 * </pre>
 */
public final class JournalMemory {
  /** The variable that gives a process the journal's offset in a file, a colon, and its path. */
  public static final String VARIABLE = "HAWSER_JOURNAL";

  /** The variable that gives a process the path of the preloaded library. */
  public static final String LIBRARY_VARIABLE = "HAWSER_TWIN_LIBRARY";

  /** How far a leader may be ahead of the slowest twin's program. */
  public static final int RING_BYTES = 1 << 20;

  private static final int RING = 1 << 16;
  public static final int BYTES = RING + RING_BYTES;

  /** In place of each offset that twins have reached, when none is left. */
  public static final long NO_TWIN = Long.MAX_VALUE;

  /** The first word of each carrier's: head, committed, released and reached. */
  public static final int LAUNCHER = 0;

  public static final int ENGINE = 128;

  private static final int HEAD = 0;
  private static final int COMMITTED = 8;
  private static final int RELEASED = 16;
  private static final int REACHED = 24;

  /** Not 0 once all its seniors have ended. */
  public static final int LEADS = 32;

  /** If not 0, the monotonic time at which the replica's processes must be dead. */
  public static final int LEASE_END_NANOS = 40;

  public static final int PATIENCE_MILLIS = 48;
  public static final int COMPARES_DATA = 56;
  public static final int HAS_REMOTE_TWIN = 64;

  /** The kinds of file system on which another rank's files are no longer written at this site. */
  public static final int STALE_KINDS = 72;

  /** Not 0 once the replica's first process has ended, so that the others must change no file. */
  public static final int HAS_ENDED = 80;

  private static final int SECRET = 96;

  /** If not 0, the engine carries the records, and this is 1 + the head when it began to. */
  public static final int CARRIED_FROM = 160;

  /** Not 0 while the engine may still bring records of a senior. */
  public static final int MAY_DELIVER = 168;

  /** Changes with each of the engine's own decisions. */
  public static final int DECISIONS = 176;

  public static final int CALLS = 184;

  /** Not 0 while a twin is known to have made more calls. */
  public static final int IS_OVERTAKEN = 192;

  public static final int HAS_SEVERAL_CALLERS = 200;

  /** Changes whenever the progress thread gets its turn. */
  public static final int TICKS = 208;

  /** The number under which changes to files are kept, if the job takes checkpoints. */
  public static final int UNDO_EPOCH = 216;

  /** The end of the records that this replica has written itself. */
  public static final int OWN_HEAD = 256;

  /** The program has replayed all records before this. */
  public static final int TAIL = 320;

  /** The end of the latest replayed record at which the leader waits for its twins. */
  public static final int ARRIVED = 328;

  /** How many threads wait for a twin. */
  public static final int WAITERS = 336;

  /** If not 0, the monotonic time since which a main thread has waited for a twin. */
  public static final int WAITING_SINCE_NANOS = 344;

  /** For how long that thread had run without waiting. */
  public static final int WORKED_NANOS = 352;

  /** The kinds of file system of which this follower has found its own to be not its leader's. */
  public static final int SPLIT_KINDS = 368;

  /** In a set of kinds: one that other hosts may have mounted too. The others are 1. */
  public static final int NETWORKED = 2;

  private static final int REASON_BYTES = 360;
  private static final int REASON = 1024;
  private static final int INSTALLED = 2048;
  private static final int INSTALLED_BYTES = 5632;
  private static final int UNSHARED_BYTES = 376;
  private static final int UNSHARED = INSTALLED + INSTALLED_BYTES;
  private static final int LIBRARY = 8192;
  private static final int CHECKPOINT_FOLDER = 24576;
  private static final int OWN_FOLDERS = 28672;
  private static final int PATHS_BYTES = 4096;

  private final ByteBuffer memory;

  public JournalMemory(ByteBuffer memory) {
    this.memory = memory.order(ByteOrder.nativeOrder());
  }

  public long get(int word) {
    long value = memory.getLong(word);
    VarHandle.acquireFence();
    return value;
  }

  public void set(int word, long value) {
    VarHandle.releaseFence();
    memory.putLong(word, value);
  }

  /** The key of the rank's random numbers. */
  public void setSecret(byte[] secret) {
    memory.put(SECRET, secret, 0, ENGINE - SECRET);
  }

  /** Names folders that each twin reads for itself, as many as fit. Each ends with a zero. */
  public void setInstalled(List<Path> folders) {
    setPaths(INSTALLED, INSTALLED_BYTES, folders);
  }

  /** Names the folders whose files an image carries. */
  public void setOwnFolders(List<Path> folders) {
    setPaths(OWN_FOLDERS, PATHS_BYTES, folders);
  }

  public void setCheckpointFolder(Path folder) {
    setPaths(CHECKPOINT_FOLDER, PATHS_BYTES, List.of(folder));
  }

  /** For a copy, which brings the records from {@code tail} to {@code head} along. */
  public void startAt(long head, long tail) {
    set(LAUNCHER + HEAD, head);
    set(TAIL, tail);
  }

  private void setPaths(int start, int room, List<Path> folders) {
    int at = start;
    for (Path folder : folders) {
      byte[] name = folder.toString().getBytes(UTF_8);
      if (at + name.length + 2 <= start + room) {
        memory.put(at, name);
        at += name.length + 1;
      }
    }
  }

  /** The end of all that this replica holds. */
  public long head() {
    return Math.max(get(OWN_HEAD), Math.max(deliveredBy(LAUNCHER), deliveredBy(ENGINE)));
  }

  public long deliveredBy(int carrier) {
    return get(carrier + HEAD);
  }

  /** The end of all that every live junior is known to hold. */
  public long committed() {
    return Math.max(get(LAUNCHER + COMMITTED), get(ENGINE + COMMITTED));
  }

  public void commit(int carrier, long offset) {
    set(carrier + COMMITTED, offset);
  }

  /** Gives the lowest {@link #TAIL} and {@link #ARRIVED} of the live juniors. */
  public void release(int carrier, long tail, long arrived) {
    set(carrier + RELEASED, tail);
    set(carrier + REACHED, arrived);
  }

  /** Whole records from {@code from} on, as many as end by {@code to} and fit {@code maxBytes}. */
  public byte[] read(long from, long to, int maxBytes) {
    int length = 0;
    while (from + length < to) {
      int size = Short.toUnsignedInt(memory.getShort(placeOf(from + length)));
      if (size == 0) {
        throw new IllegalStateException("the program has overwritten its journal");
      } else if (length + size > maxBytes) {
        break;
      }
      length += size;
    }
    byte[] records = new byte[length];
    int first = Math.min(length, BYTES - placeOf(from));
    memory.get(placeOf(from), records, 0, first).get(RING, records, first, length - first);
    return records;
  }

  /** Takes the leader's records, of which the other carrier may have brought some already. */
  public void deliver(int carrier, long offset, byte[] records) {
    long head = head();
    if (offset > head || offset + records.length - get(TAIL) > RING_BYTES) {
      throw new IllegalStateException("records at " + offset + " for a journal up to " + head);
    }
    int known = (int) Math.min(head - offset, records.length);
    int first = Math.min(records.length - known, BYTES - placeOf(head));
    memory.put(placeOf(head), records, known, first);
    memory.put(RING, records, known + first, records.length - known - first);
    set(carrier + HEAD, Math.max(deliveredBy(carrier), offset + records.length));
  }

  /** Why this replica cannot go on, in words that continue its name; empty while it can. */
  public String reasonToGiveUp() {
    return text(REASON_BYTES, REASON, INSTALLED);
  }

  /** What this leader is about to use that twins cannot share; empty as a rule. */
  public String unshared() {
    return text(UNSHARED_BYTES, UNSHARED, LIBRARY);
  }

  private String text(int lengthWord, int start, int limit) {
    int length = Math.clamp(get(lengthWord), 0, limit - start);
    if (length == 0) {
      return "";
    }
    byte[] text = new byte[length];
    memory.get(start, text);
    return new String(text, UTF_8);
  }

  private static int placeOf(long offset) {
    return RING + (int) (offset & (RING_BYTES - 1));
  }
}
