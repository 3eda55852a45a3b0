package org.hawser.internal.core.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * One rank's handle of an open file. Offsets count etypes of the view. An access is done when it
 * returns the number of bytes that it moved, and the caller has checked its buffer. A collective
 * read is the same as an independent one.
 */
public final class ParallelFile {
  private final SharingGroup members;
  private final Agreement agreement;
  private final AccessMode mode;
  private final LeaderIo leader;
  private final Storage storage;
  private final FileToken token;
  private final SharedPointer sharedPointer;
  private volatile View view = View.BYTES;
  private volatile boolean isAtomic;
  private long pointer;

  /**
   * Collective. The file needs the group's context for itself.
   *
   * @param name may throw, which fails the call on all ranks
   * @param scratch a directory that all ranks see and that goes when the job does. Without one, the
   *     {@link FileToken} is kept beside the file until that is closed
   */
  public ParallelFile(
      SharingGroup members, Supplier<FileName> name, AccessMode mode, @Nullable Path scratch) {
    this.members = members;
    this.agreement = new Agreement(members);
    this.mode = mode;
    FileName[] parsed = new FileName[1];
    agreement.checkSame(
        "the access mode",
        () -> {
          parsed[0] = name.get();
          mode.check();
          return mode.bits();
        });
    this.leader = new LeaderIo(members.engine(), parsed[0]);
    this.storage = new Storage(leader.path(), mode, members.engine());
    this.token = newToken(members, leader, scratch);
    this.sharedPointer = new SharedPointer(token);
    if (mode.has(AccessMode.CREATE)) {
      agreement.onFirst(() -> FileNamespace.create(leader, mode.has(AccessMode.EXCLUSIVE)));
    }
    try {
      // No rank can write before all have asked.
      long size = agreement.gather(() -> leader.ask("open", storage::size))[0];
      storage.onOpened();
      pointer = mode.has(AccessMode.APPEND) ? size : 0;
      sharedPointer.reset(pointer);
    } catch (MpiError e) {
      leader.run("close", storage::close);
      throw e;
    }
  }

  private static FileToken newToken(SharingGroup members, LeaderIo leader, @Nullable Path scratch) {
    String name = ".hawser-baton-" + Long.toHexString(members.world().uniqueContext());
    Path place = scratch == null ? leader.path().resolveSibling(name) : scratch.resolve(name);
    if (members.size() > 1) {
      // A URI keeps bytes that are no text. Twins may work in different directories.
      byte[] own = place.toUri().toString().getBytes(UTF_8);
      byte[] first = members.rank() == 0 ? members.engine().once(() -> own) : own;
      place = Path.of(URI.create(members.broadcast(0, new String(first, UTF_8))));
    }
    LeaderIo keeper = new LeaderIo(members.engine(), new FileName(place, place.toString()));
    return new FileToken(keeper, members);
  }

  public static void delete(Engine engine, FileName name) {
    FileNamespace.delete(new LeaderIo(engine, name));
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
    leader.run("close", storage::close);
  }

  private void removeLeftovers() {
    token.delete();
    if (mode.has(AccessMode.DELETE_ON_CLOSE)) {
      FileNamespace.delete(leader);
    }
  }

  public AccessMode mode() {
    return mode;
  }

  public long size() {
    storage.markStale();
    return leader.ask("measure", storage::size);
  }

  /** Collective. */
  public void resize(long size) {
    changeSize(size, "resize", () -> storage.resize(size));
  }

  /** Collective. */
  public void preallocate(long size) {
    changeSize(size, "preallocate", () -> storage.preallocate(size));
  }

  private void changeSize(long size, String verb, LeaderIo.Action change) {
    agreement.checkSame(
        "the size",
        () -> {
          mode.checkAllows(Direction.WRITE);
          mode.checkRandomAccess();
          if (size < 0) {
            throw new MpiError(ErrorClass.ARG, "the size " + size + " is negative");
          }
          publish();
          return size;
        });
    storage.markStale();
    agreement.onFirst(() -> {
      leader.run(verb, change);
      publish();
    });
    storage.markStale();
  }

  /** Collective. */
  public void sync() {
    agreement.onAll(() -> leader.run("sync", storage::sync));
    storage.markStale();
  }

  private void publish() {
    if (!members.engine().hasTwins()) {
      leader.run("write", storage::publish);
    }
  }

  /** Collective. */
  public void setAtomic(boolean atomic) {
    agreement.checkSame(
        "the atomicity",
        () -> {
          publish();
          return atomic ? 1 : 0;
        });
    storage.markStale();
    isAtomic = atomic;
  }

  public boolean isAtomic() {
    return isAtomic;
  }

  /** Collective. It puts both pointers at 0. */
  public void setView(long displacement, TypeMap etype, TypeMap filetype, String representation) {
    // What unlike machines write for each other must be in one representation.
    String format =
        representation.equals("internal") && members.isMixed() ? "external32" : representation;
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
    members.barrier();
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

  /** Collective. If one rank fails to supply its items, the call fails on all. */
  public long writeAtAll(long offset, Supplier<TypedItems> checked) {
    return writeTogether(offset, checked, false);
  }

  /** Collective: the same at the individual pointer. */
  public long writeAll(Supplier<TypedItems> checked) {
    return writeTogether(pointer(), checked, true);
  }

  private long writeTogether(long offset, Supplier<TypedItems> checked, boolean movesPointer) {
    AccessRanges reaches =
        AccessRanges.gather(
            agreement,
            () -> {
              mode.checkRandomAccess();
              etypesOf(Direction.WRITE, checked.get());
              long bytes = view.bytesOf(checked.get());
              return AccessRanges.of(view, view.positionOf(offset, bytes), bytes);
            });
    TypedItems items = checked.get();
    if (movesPointer) {
      setPointer(offset + etypesOf(Direction.WRITE, items));
    }
    if (isAtomic || !reaches.areInterleaved()) {
      return transfer(Direction.WRITE, offset, items);
    }
    // Other hosts will write this rank's bytes, after its earlier writes and before its next reads.
    agreement.onAll(this::publish);
    long position = view.positionOf(offset, view.bytesOf(items));
    try {
      new TwoPhaseWrite(members, leader, storage, reaches, new Packed(view, items), position).run();
      agreement.onAll(this::publish);
    } finally {
      storage.markStale();
    }
    return items.bytes();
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
    return transfer(direction, start + sum(etypes, members.rank()), checked.get());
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

  private synchronized long pointer() {
    return pointer;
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
    FileAccess transfer = new FileAccess(storage, view, position, items);
    if (!isAtomic || mode.has(AccessMode.READ_ONLY) || items.bytes() == 0) {
      return transfer.run(leader, direction);
    }
    return token.holdFor(() -> {
      storage.markStale();
      long bytes = transfer.run(leader, direction);
      publish();
      return bytes;
    });
  }

  private static long sum(long[] values, int count) {
    return Arrays.stream(values, 0, count).sum();
  }
}
