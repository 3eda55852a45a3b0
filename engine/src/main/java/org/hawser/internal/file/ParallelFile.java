package org.hawser.internal.file;

import java.nio.file.Path;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.hawser.internal.comm.Party;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.match.Engine;
import org.jspecify.annotations.Nullable;

/**
 * One rank's handle of an open file. Offsets count etypes of the view. An access is done when it
 * returns the number of bytes that it moved, and the caller has checked its buffer. Apart from the
 * ordered one, collective accesses are the same as independent ones.
 */
public final class ParallelFile {
  private final Party party;
  private final Agreement agreement;
  private final AccessMode mode;
  private final Leader leader;
  private final Storage storage;
  private final SharedPointer sharedPointer;
  private volatile View view = View.BYTES;
  private volatile boolean isAtomic;
  private long pointer;

  /**
   * Collective. The file needs the party's context for itself.
   *
   * @param scratch a directory that all ranks see and that goes when the job does. Without one, the
   *     shared pointer is kept beside the file until that is closed
   */
  public ParallelFile(Party party, String name, AccessMode mode, @Nullable Path scratch) {
    this.party = party;
    this.agreement = new Agreement(party);
    this.mode = mode;
    agreement.checkSame(
        "the access mode",
        () -> {
          Names.parse(name);
          mode.check();
          return mode.bits();
        });
    Path path = Names.parse(name);
    this.leader = new Leader(party.engine(), path);
    this.storage = new Storage(path, mode, false, party.engine().hasTwins());
    this.sharedPointer = newSharedPointer(party, path, scratch);
    if (mode.has(AccessMode.CREATE)) {
      agreement.onFirst(() -> Names.create(leader, mode.has(AccessMode.EXCLUSIVE)));
    }
    try {
      // No rank can write before all have asked.
      long size = agreement.gather(() -> leader.ask("open", storage::size))[0];
      pointer = mode.has(AccessMode.APPEND) ? size : 0;
      sharedPointer.reset(pointer);
    } catch (MpiError e) {
      leader.run("close", storage::close);
      throw e;
    }
  }

  private static SharedPointer newSharedPointer(Party party, Path path, @Nullable Path scratch) {
    String name = ".hawser-pointer-" + Long.toHexString(party.world().uniqueContext());
    Path place =
        scratch == null ? path.toAbsolutePath().resolveSibling(name) : scratch.resolve(name);
    Path agreed = Path.of(party.broadcast(0, place.toString()));
    return new SharedPointer(new Leader(party.engine(), agreed), party.rank(), party.size());
  }

  public static void delete(Engine engine, String name) {
    Names.delete(new Leader(engine, Names.parse(name)));
  }

  /** Collective. The handle is closed even if this throws. */
  public void close() {
    try {
      agreement.onAll(this::closeHere);
    } catch (MpiError e) {
      agreement.onFirst(this::removeLeftovers);
      throw e;
    }
    agreement.onFirst(this::removeLeftovers);
  }

  private void closeHere() {
    sharedPointer.close();
    leader.run("close", storage::close);
  }

  private void removeLeftovers() {
    sharedPointer.delete();
    if (mode.has(AccessMode.DELETE_ON_CLOSE)) {
      Names.delete(leader);
    }
  }

  public AccessMode mode() {
    return mode;
  }

  public long size() {
    return leader.ask("measure", storage::size);
  }

  /** Collective. */
  public void resize(long size) {
    checkNewSize(size);
    agreement.onFirst(() -> leader.run("resize", () -> storage.resize(size)));
  }

  /** Collective. */
  public void preallocate(long size) {
    checkNewSize(size);
    agreement.onFirst(() -> leader.run("preallocate", () -> storage.preallocate(size)));
  }

  private void checkNewSize(long size) {
    agreement.checkSame(
        "the size",
        () -> {
          mode.checkAllows(Direction.WRITE);
          mode.checkRandomAccess();
          if (size < 0) {
            throw new MpiError(ErrorClass.ARG, "the size " + size + " is negative");
          }
          return size;
        });
  }

  /** Collective. */
  public void sync() {
    agreement.onAll(() -> leader.run("sync", storage::sync));
  }

  /** Collective. */
  public void setAtomic(boolean atomic) {
    agreement.checkSame("the atomicity", () -> atomic ? 1 : 0);
    isAtomic = atomic;
  }

  public boolean isAtomic() {
    return isAtomic;
  }

  /** Collective. It puts both pointers at 0. */
  public void setView(long displacement, TypeMap etype, TypeMap filetype, String representation) {
    // What unlike machines write for each other must be in one representation.
    String format =
        representation.equals("internal") && party.isMixed() ? "external32" : representation;
    View[] next = new View[1];
    agreement.checkSame(
        "the etype's size or the data representation",
        () -> {
          boolean writes = !mode.has(AccessMode.READ_ONLY);
          next[0] = new View(displacement, etype, filetype, format, writes);
          return 2 * next[0].etypeBytes + (next[0].isExternal32 ? 1 : 0);
        });
    view = next[0];
    setPointer(0);
    sharedPointer.reset(0);
  }

  /** Collective: what {@code DISPLACEMENT_CURRENT} stands for. */
  public long currentDisplacement() {
    if (!mode.has(AccessMode.SEQUENTIAL)) {
      throw new MpiError(
          ErrorClass.ARG, "DISPLACEMENT_CURRENT is only for a file opened with MODE_SEQUENTIAL");
    }
    party.barrier();
    return agreement.askFirst(() -> view.byteOffsetOf(sharedPointer.advance(0)));
  }

  /** The extent that a type has in the view's representation. */
  public long extentOf(TypeMap type) {
    return view.inFile(type).extent();
  }

  public long byteOffsetOf(long offset) {
    return view.byteOffsetOf(offset);
  }

  public long accessAt(Direction direction, long offset, TypedItems items) {
    mode.checkRandomAccess();
    etypesOf(direction, items);
    return transfer(direction, offset, items);
  }

  /** Accesses at the individual pointer, which moves past all that was asked for. */
  public long access(Direction direction, TypedItems items) {
    mode.checkRandomAccess();
    return transfer(
        direction, advancePointer(etypesOf(direction, items), view.bytesOf(items)), items);
  }

  public long accessShared(Direction direction, TypedItems items) {
    long etypes = etypesOf(direction, items);
    return etypes == 0 ? 0 : transfer(direction, sharedPointer.advance(etypes), items);
  }

  /**
   * Collective: accesses at the shared pointer, as if in the order of the ranks. If one rank fails
   * to supply its items, the call fails on all.
   */
  public long accessOrdered(Direction direction, Supplier<TypedItems> checked) {
    long[] etypes = agreement.gather(() -> etypesOf(direction, checked.get()));
    long start = agreement.askFirst(() -> sharedPointer.advance(sum(etypes, etypes.length)));
    return transfer(direction, start + sum(etypes, party.rank()), checked.get());
  }

  public synchronized long position() {
    mode.checkRandomAccess();
    return pointer;
  }

  public void seek(long offset, Whence whence) {
    mode.checkRandomAccess();
    setPointer(resolve(offset, whence, this::position));
  }

  public long sharedPosition() {
    mode.checkRandomAccess();
    return sharedPointer.advance(0);
  }

  /** Collective. */
  public void seekShared(long offset, Whence whence) {
    mode.checkRandomAccess();
    agreement.checkSame("the offset or whence", () -> offset * 31 + whence.name().hashCode());
    sharedPointer.reset(agreement.askFirst(() -> resolve(offset, whence, this::sharedPosition)));
  }

  private long resolve(long offset, Whence whence, LongSupplier current) {
    long from =
        switch (whence) {
          case START -> 0;
          case CURRENT -> current.getAsLong();
          case END -> view.endOffset(size());
        };
    if (from + offset < 0) {
      throw new MpiError(
          ErrorClass.ARG, "seeking by " + offset + " from " + from + " leads outside the view");
    }
    return from + offset;
  }

  private synchronized void setPointer(long offset) {
    pointer = offset;
  }

  private synchronized long advancePointer(long etypes, long bytes) {
    view.positionOf(pointer, bytes); // A refused access leaves the pointer alone.
    pointer += etypes;
    return pointer - etypes;
  }

  private long etypesOf(Direction direction, TypedItems items) {
    mode.checkAllows(direction);
    return view.etypesIn(view.bytesOf(items));
  }

  private long transfer(Direction direction, long offset, TypedItems items) {
    long position = view.positionOf(offset, view.bytesOf(items));
    return new Transfer(storage, view, isAtomic, position, items).run(leader, direction);
  }

  private static long sum(long[] values, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += values[i];
    }
    return sum;
  }
}
