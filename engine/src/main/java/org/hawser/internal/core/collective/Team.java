package org.hawser.internal.core.collective;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.TreeMap;
import org.hawser.internal.core.match.ContextFamily;
import org.hawser.internal.core.match.Incidents;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.datatype.Representation;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that a collective runs on, as one of them sees it. All must start their collectives in
 * the same order, and each from one thread at a time.
 */
public final class Team {

  /**
   * No rank: a missing neighbour, or the root as the rest of its intercommunicator group names it.
   */
  public static final int PROC_NULL = -3;

  /** The root of a collective on an intercommunicator, as it names itself. */
  public static final int ROOT = -4;

  final Workspace workspace;
  final int rank;
  final int size;
  final int remoteSize;

  /** Null unless the members are known to span several. */
  final @Nullable TeamClusters clusters;

  /** The members' engine ranks, and then the remote group's. */
  private final int[] engineRanks;

  private final long context;

  @SuppressWarnings("unused") // A collective under way may outlive its communicator.
  private final Incidents.@Nullable Circle circle;

  private final Representation representation;
  private final Collectives blocking;
  private final Collectives nonBlocking;
  private @Nullable BlockingSchedule blockingSchedule;
  private @Nullable Schedule replacement;

  /**
   * The counts of blocking collectives and of the others. Other MPIs let ranks interleave the two
   * kinds differently, and programs rely on that.
   */
  private final long[] sequences = new long[2];

  /** Holds them once a {@link Plan} may count collectives too. */
  private @Nullable LongBuffer sharedSequence;

  /**
   * Makes the view of the member at {@code index}.
   *
   * @param context a number that only this team has. It may also be the communicator's context for
   *     point-to-point messages: collectives use others that they derive from it.
   * @param members engine ranks
   * @param remote the engine ranks of an intercommunicator's other group, or null
   */
  public Team(
      Workspace workspace, long context, int[] members, int index, int @Nullable [] remote) {
    this.workspace = workspace;
    this.context = context;
    this.rank = index;
    this.size = members.length;
    this.remoteSize = remote == null ? 0 : remote.length;
    this.engineRanks = Arrays.copyOf(members, size + remoteSize);
    if (remote != null) {
      System.arraycopy(remote, 0, engineRanks, size, remoteSize);
    }
    Incidents incidents = workspace.engine.incidents();
    this.circle = incidents.enroll(context, engineRanks, false);
    this.clusters = TeamClusters.of(workspace.locations, members, index);
    Representation common = commonTo(workspace.locations, engineRanks);
    this.representation = common == null ? workspace.locations.representation() : common;
    this.blocking =
        common == null ? new Collectives(this, true) : new MixedCollectives(this, true, common);
    this.nonBlocking =
        common == null ? new Collectives(this, false) : new MixedCollectives(this, false, common);
  }

  /** Null if all are alike. Words are taken in order, so that both groups come to one result. */
  private static @Nullable Representation commonTo(RankLocations locations, int[] engineRanks) {
    int own = locations.representation().word();
    TreeMap<Integer, Representation> unlike = new TreeMap<>();
    for (int engineRank : engineRanks) {
      int word = locations.wordOf(engineRank);
      if (word != own && word != MachineWord.NONE) {
        unlike.put(word, Representation.of(word, engineRank));
      }
    }
    if (unlike.isEmpty()) {
      return null;
    }
    unlike.put(own, locations.representation());
    Representation common = unlike.firstEntry().getValue();
    for (Representation next : unlike.values()) {
      common = common.covering(next);
    }
    return common;
  }

  public boolean isMixed() {
    return blocking instanceof MixedCollectives;
  }

  /** A representation that holds the values of every member, and of the remote group. */
  public Representation representation() {
    return representation;
  }

  /** Collectives that return when they are complete, and throw their errors. */
  public Collectives blocking() {
    return blocking;
  }

  /** Collectives that return a started operation. Only wrong arguments are thrown. */
  public Collectives nonBlocking() {
    return nonBlocking;
  }

  /** The ranks that this one exchanges blocks with: the remote group, or else its own. */
  public int peers() {
    return isInter() ? remoteSize : size;
  }

  boolean isInter() {
    return remoteSize > 0;
  }

  /** How a schedule addresses one of the {@link #peers}. A member's address is its index. */
  int peer(int index) {
    return isInter() ? size + index : index;
  }

  int engineRank(int address) {
    return engineRanks[address];
  }

  String describe(int address) {
    return address < size ? "rank " + address : "remote rank " + (address - size);
  }

  /**
   * Begins the next collective. Receives take any tag, so that they notice a rank that is doing
   * something else. Blocking collectives follow one another, and can therefore share a context;
   * each non-blocking one gets its own.
   */
  Schedule open(boolean blocks) {
    Schedule replacing = replacement;
    if (replacing != null) {
      replacement = null;
      return replacing.open(0);
    }
    long number = nextSequence(blocks ? 0 : 1);
    if (!blocks) {
      return new RecordedSchedule(this, contextOf(number, false)).open(number);
    }
    if (blockingSchedule == null) {
      blockingSchedule = new BlockingSchedule(this, contextOf(number, true));
    }
    return blockingSchedule.open(number);
  }

  /** The next collective writes its steps to {@code schedule}, and is not counted. */
  void replaceNext(@Nullable Schedule schedule) {
    replacement = schedule;
  }

  private long nextSequence(int kind) {
    LongBuffer shared = sharedSequence;
    if (shared == null) {
      return ++sequences[kind];
    }
    long next = shared.get(kind) + 1;
    shared.put(kind, next);
    return next;
  }

  /** The address of the two counts. */
  long shareSequence() {
    if (sharedSequence == null) {
      MemorySegment cell = Arena.ofAuto().allocate(2 * Long.BYTES, Long.BYTES);
      sharedSequence = cell.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
      sharedSequence.put(0, sequences);
    }
    return MemorySegment.ofBuffer(sharedSequence).address();
  }

  long context() {
    return context;
  }

  /** That of the messages of the collective of that number. */
  long contextOf(long number, boolean blocks) {
    return ContextFamily.member(context, blocks ? 1 : number + 1);
  }

  /** Names the collective whose message has that tag, or the part of it that is another. */
  public static String collectiveOf(int tag) {
    return tag < 0 ? "a collective" : Algorithm.ofPattern(Transfers.patternOf(tag)).collective;
  }
}
