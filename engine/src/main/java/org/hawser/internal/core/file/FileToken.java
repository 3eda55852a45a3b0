package org.hawser.internal.core.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * Lets the ranks of an open file take turns, with no help from each other and with no lock, since
 * many file systems keep those to one host. The token is the one file in a directory that is made
 * at the first use. Its name is its whole {@link State}, and it is taken and put back by renaming,
 * which a file system's server does for one caller only.
 *
 * <p>It is held by a rank, not by a process: an heir goes on with its leader's turn, and nobody
 * sees half of that. No name comes twice, so a rename that is repeated or comes late does nothing.
 */
final class FileToken {
  private static final long FIRST_PAUSE_NANOS = 20_000;
  private static final long LONGEST_PAUSE_NANOS = 2_000_000;

  /** A host's listing may be out of date, and stay so until the directory changes. */
  private static final int LOOKS_PER_NUDGE = 64;

  /** A listing may miss a file that is being renamed, but not this often in a row. */
  private static final int MOST_MISSES = 4 * LOOKS_PER_NUDGE;

  private static final String VERB = "take turns through";
  private static final int NOBODY = -1;

  /** What each holder leaves for the next. */
  record Note(long generation, long pointer) {}

  /** The {@code number} grows with each rename. */
  private record State(long number, long holder, Note note) {
    static final State FIRST = new State(0, NOBODY, new Note(0, 0));
    static final State MISSING = new State(-1, NOBODY, FIRST.note);

    static State parse(String name) {
      String[] parts = name.split("_", -1);
      Note note = new Note(Long.parseLong(parts[2]), Long.parseLong(parts[3]));
      return new State(Long.parseLong(parts[0]), Long.parseLong(parts[1]), note);
    }

    static State decode(ByteBuffer in) {
      return new State(in.getLong(), in.getLong(), new Note(in.getLong(), in.getLong()));
    }

    ByteBuffer encode() {
      ByteBuffer out = LeaderIo.newResult(4 * Long.BYTES);
      return out.putLong(number).putLong(holder).putLong(note.generation).putLong(note.pointer);
    }

    String name() {
      return number + "_" + holder + "_" + note.generation + "_" + note.pointer;
    }
  }

  private final LeaderIo leader;
  private final Path directory;
  private final SharingGroup members;
  private final int rank;
  private final boolean isAlone;

  /** The latest state that this rank has brought about. */
  private State own = State.FIRST;

  private Note note = State.FIRST.note;

  /** {@code leader} names the directory. */
  FileToken(LeaderIo leader, SharingGroup members) {
    this.members = members;
    this.leader = leader;
    this.directory = leader.path();
    this.rank = members.rank();
    this.isAlone = members.size() == 1;
  }

  /** Runs {@code turn} while no other rank or thread has one. */
  synchronized long holdFor(LongSupplier turn) {
    if (isAlone) {
      return turn.getAsLong();
    }
    State held = take();
    note = held.note;
    try {
      return turn.getAsLong();
    } finally {
      own = new State(held.number + 1, NOBODY, note);
      putBack(held);
    }
  }

  private void putBack(State held) {
    try {
      leader.ask(VERB, () -> rename(held, own));
    } catch (MpiError e) {
      throw leader.engine().endJob(e.getMessage() + ", so no other rank would get a turn");
    }
  }

  /** Only during a turn. */
  Note note() {
    return note;
  }

  /** Only during a turn. */
  void leave(Note next) {
    note = next;
  }

  /** For one rank to call, after all have had their last turn. */
  void delete() {
    if (!isAlone) {
      leader.run("delete", () -> remove(directory));
    }
  }

  /** Looking and renaming are separate actions, so that twins know of every rename beforehand. */
  private State take() {
    int misses = 0;
    for (long looks = 0; ; looks++) {
      long earlier = looks;
      State seen = State.decode(leader.fetch(VERB, () -> look(earlier).encode()));
      misses = seen.number < own.number ? misses + 1 : 0;
      if (misses == MOST_MISSES) {
        throw new MpiError(ErrorClass.IO, "something else has changed " + directory);
      } else if (misses == 0 && seen.holder == rank) {
        return seen; // A rename that seemed to fail had been done, as by a leader that died.
      } else if (misses == 0 && seen.holder == NOBODY) {
        State held = new State(seen.number + 1, rank, seen.note);
        if (leader.ask(VERB, () -> rename(seen, held)) == 1) {
          return held;
        }
      }
      leader.engine().yieldToTasks();
      members.checkWhole(); // The holder may have failed.
    }
  }

  private State look(long earlierLooks) throws IOException {
    if (earlierLooks > 0) {
      pause(Math.min(FIRST_PAUSE_NANOS << Math.min(earlierLooks - 1, 16), LONGEST_PAUSE_NANOS));
    } else if (own.number == 0) {
      createIfMissing();
    }
    if (earlierLooks % LOOKS_PER_NUDGE == LOOKS_PER_NUDGE - 1) {
      Path nudge = directory.resolve("nudge" + rank);
      Files.deleteIfExists(nudge);
      Files.delete(Files.createFile(nudge));
    }
    State latest = State.MISSING;
    for (Path entry : list(directory)) {
      String name = entry.getFileName().toString();
      State state = Character.isDigit(name.charAt(0)) ? State.parse(name) : State.MISSING;
      latest = state.number > latest.number ? state : latest;
    }
    return latest;
  }

  /** The directory appears with the token in it, and only an empty one could be replaced. */
  private void createIfMissing() throws IOException {
    Path draft = directory.resolveSibling(directory.getFileName() + "-" + rank);
    remove(draft); // A leader may have died with it.
    if (Files.isDirectory(directory)) {
      return;
    }
    Files.createFile(Files.createDirectory(draft).resolve(State.FIRST.name()));
    try {
      Files.move(draft, directory, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      remove(draft);
      if (!Files.isDirectory(directory)) {
        throw e;
      }
    }
  }

  /** Returns 1, or 0 if the token is no longer in the first state. */
  private long rename(State from, State to) throws IOException {
    try {
      Path source = directory.resolve(from.name());
      Files.move(source, directory.resolve(to.name()), StandardCopyOption.ATOMIC_MOVE);
      return 1;
    } catch (NoSuchFileException _) {
      return 0;
    }
  }

  private static void remove(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      for (Path entry : list(directory)) {
        Files.deleteIfExists(entry);
      }
      Files.deleteIfExists(directory);
    }
  }

  private static List<Path> list(Path directory) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
      stream.forEach(entries::add);
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return entries;
  }

  private static void pause(long nanos) {
    boolean wasInterrupted = Thread.interrupted();
    LockSupport.parkNanos(nanos);
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
