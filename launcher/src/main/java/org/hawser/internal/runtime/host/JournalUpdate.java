package org.hawser.internal.runtime.host;

/**
 * What passes between the journal of one replica, on its host, and the launcher. The launcher
 * carries a rank's journal while the rank has no engine: before {@code Init}, and after {@code
 * Finalize}.
 */
@SuppressWarnings("ArrayRecordComponent") // Updates are never compared or hashed.
public sealed interface JournalUpdate {
  /**
   * To a host, before the process starts: it needs a journal. A copy brings along the records from
   * {@code tail} to {@code head}.
   */
  record Open(
      long patienceMillis,
      boolean comparesData,
      boolean hasRemoteTwin,
      boolean leads,
      long head,
      long tail)
      implements JournalUpdate {}

  /** From a leader, and on to each of its twins. No more than a journal's ring is on its way. */
  record Records(long offset, byte[] bytes) implements JournalUpdate {}

  /** From a follower: how far it has got. To a leader: the least of those. */
  record Progress(long held, long tail, long arrived) implements JournalUpdate {}

  /** To an heir: all its seniors have ended, and it has had all their records. */
  record Lead() implements JournalUpdate {}

  /** From a follower that shares file systems of these kinds not with its leader. */
  record Split(int kinds) implements JournalUpdate {}

  /** To a replica: another rank has lost the twin that wrote to its file systems of these kinds. */
  record Stale(int kinds) implements JournalUpdate {}

  /** From a replica that has waited this long for a twin, after it had worked for that long. */
  record Waiting(long waitedMillis, long workedMillis) implements JournalUpdate {}

  /** From a replica that cannot go on, and waits to be killed. The reason continues its name. */
  record GiveUp(String reason) implements JournalUpdate {}

  /** From a leader that waits for its followers to end, since they cannot share {@code what}. */
  record Alone(String what) implements JournalUpdate {}
}
