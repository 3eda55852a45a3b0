package org.hawser.internal.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import org.hawser.internal.file.Storage.Hold;

/**
 * The pointer that the ranks of an open file share. It lives in a small file of its own, made at
 * the first use, so that moving it needs no other rank's help.
 *
 * <pre>
 * file = generation pointer mover move (move for each rank)
 * move = number start
 * </pre>
 *
 * <p>A rank numbers its moves, and the file remembers each rank's last, so a new leader that
 * repeats one gets the same answer. The latest move is written together with the pointer; the next
 * mover first copies it to its rank's place. A collective reset only starts a new generation in
 * every rank's memory, and the file counts once it has reached that.
 */
final class SharedPointer {
  private static final int MOVE_BYTES = 2 * Long.BYTES;
  private static final int HEADER_BYTES = 3 * Long.BYTES + MOVE_BYTES;

  private final Leader leader;
  private final Storage storage;
  private final int rank;
  private final boolean isAlone;
  private long generation = 1;
  private long moves;

  /** Where this generation started. A rank that is alone keeps the pointer itself here. */
  private long base;

  SharedPointer(Leader leader, int rank, int ranks) {
    this.leader = leader;
    this.storage =
        new Storage(
            leader.path(), new AccessMode(AccessMode.READ_WRITE), true, leader.engine().hasTwins());
    this.rank = rank;
    this.isAlone = ranks == 1;
  }

  /** Every rank calls this with the same offset, after all have finished with the old one. */
  synchronized void reset(long offset) {
    generation++;
    base = offset;
  }

  /** Moves the pointer on, and returns where it was. */
  synchronized long advance(long etypes) {
    if (isAlone) {
      base += etypes;
      return base - etypes;
    }
    moves++;
    return leader.ask("keep the shared file pointer in", () -> advanceInFile(etypes));
  }

  void close() {
    if (!isAlone) {
      leader.run("close", storage::close);
    }
  }

  /** For one rank to call, after all have closed. */
  void delete() {
    if (!isAlone) {
      leader.run("delete", () -> Files.deleteIfExists(leader.path()));
    }
  }

  private long advanceInFile(long etypes) throws IOException {
    try (Hold hold = storage.lock(0, HEADER_BYTES, false)) {
      hold.require();
      ByteBuffer header = read(0, HEADER_BYTES);
      boolean isCurrent = header.getLong() == generation;
      long pointer = header.getLong();
      long mover = header.getLong();
      ByteBuffer latestMove = header.slice();
      ByteBuffer ownMove = mover == rank ? header : read(placeOf(rank), MOVE_BYTES);
      if (ownMove.getLong() >= moves) {
        return ownMove.getLong();
      }
      storage.write(latestMove, placeOf(mover));
      long start = isCurrent ? pointer : base;
      header.clear().putLong(generation).putLong(start + etypes);
      storage.write(header.putLong(rank).putLong(moves).putLong(start).flip(), 0);
      return start;
    }
  }

  /** What has never been written reads as zeros. */
  private ByteBuffer read(long offset, int bytes) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(bytes);
    storage.read(buffer, offset);
    return buffer.clear();
  }

  private static long placeOf(long rank) {
    return HEADER_BYTES + rank * MOVE_BYTES;
  }
}
