package org.hawser.internal.file;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.hawser.internal.datatype.Converter;
import org.hawser.internal.datatype.Converter.Place;
import org.hawser.internal.datatype.External32;
import org.hawser.internal.datatype.ShiftedLayout;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.file.Storage.Hold;

/** One read or write of some items, at a checked position of a view. */
final class Transfer {
  /** The bound on the staging buffer, and on one result that a leader shares. */
  private static final int PIECE_BYTES = 1 << 20;

  /** One system call moves less than 2 GiB. */
  private static final int DIRECT_PIECE_BYTES = 1 << 30;

  private final Storage storage;
  private final View view;
  private final boolean isAtomic;
  private final long position;
  private final TypedItems items;

  /** How many bytes this very process has read, or -1. */
  private long readHere = -1;

  Transfer(Storage storage, View view, boolean isAtomic, long position, TypedItems items) {
    this.storage = storage;
    this.view = view;
    this.isAtomic = isAtomic;
    this.position = position;
    this.items = items;
  }

  /** Returns how many bytes were moved, which for a read stops at the end of the file. */
  long run(Leader leader, Direction direction) {
    if (items.bytes() == 0) {
      return 0;
    } else if (direction == Direction.READ && leader.engine().hasTwins()) {
      return readForTwins(leader);
    }
    return leader.ask(direction == Direction.READ ? "read" : "write", () -> move(direction));
  }

  /**
   * The leader reads it all into its own buffer, and hands that on in pieces. Its heir reads again
   * and starts over, so that an atomic read never mixes two states of the file.
   */
  private long readForTwins(Leader leader) {
    for (long shared = 0; ; ) {
      long next = shared;
      ByteBuffer piece = leader.fetch("read", () -> pieceAt(next));
      long total = piece.getLong();
      long start = piece.getLong();
      if (readHere < 0) {
        items.unpack(start, MemorySegment.ofBuffer(piece), 0, piece.remaining());
      }
      shared = start + piece.remaining();
      if (shared == total) {
        return total;
      }
    }
  }

  private ByteBuffer pieceAt(long next) throws IOException {
    long start = readHere < 0 ? 0 : next;
    if (readHere < 0) {
      readHere = move(Direction.READ);
    }
    int bytes = (int) Math.min(PIECE_BYTES, readHere - start);
    ByteBuffer piece = Leader.newResult(2 * Long.BYTES + bytes).putLong(readHere).putLong(start);
    items.pack(start, MemorySegment.ofBuffer(piece), 0, bytes);
    return piece;
  }

  private long move(Direction direction) throws IOException {
    try (Hold whole = isAtomic ? lockAll(direction) : Hold.NONE;
        Arena arena = Arena.ofConfined()) {
      whole.require();
      long bytes = view.bytesOf(items);
      if (direction == Direction.READ) {
        bytes = wholeUnits(view.bytesInFile(position, bytes, storage.size()));
      }
      Sieve sieve = new Sieve(storage, view, direction, whole, arena);
      if (items.memory() instanceof MemorySegment memory
          && memory.isNative()
          && items.type().isDense()
          && !view.isExternal32) {
        for (long done = 0; done < bytes; done += DIRECT_PIECE_BYTES) {
          long length = Math.min(DIRECT_PIECE_BYTES, bytes - done);
          sieve.move(memory.asSlice(items.origin() + done, length), position + done);
        }
      } else {
        moveStaged(
            sieve, direction, arena.allocate(Math.min(PIECE_BYTES, bytes), Long.BYTES), bytes);
      }
      return inMemory(bytes);
    }
  }

  private Hold lockAll(Direction direction) throws IOException {
    long start = view.locate(position);
    long end = view.locate(position + view.bytesOf(items) - 1) + 1;
    return storage.lock(start, Math.max(1, end - start), direction == Direction.READ);
  }

  private void moveStaged(Sieve sieve, Direction direction, MemorySegment stage, long bytes)
      throws IOException {
    for (long done = 0; done < bytes; ) {
      long length = wholeUnits(Math.min(done + stage.byteSize(), bytes)) - done;
      MemorySegment piece = stage.asSlice(0, length);
      if (direction == Direction.WRITE) {
        pack(done, piece);
        sieve.move(piece, position + done);
      } else {
        sieve.move(piece, position + done);
        unpack(done, piece);
      }
      done += length;
    }
  }

  private void pack(long start, MemorySegment piece) {
    if (view.isExternal32) {
      Converter converter =
          new Converter(items.type(), inMemory(start), piece.byteSize(), External32.REPRESENTATION);
      converter.feed(itemsFor(start, piece), Place.packed(piece, 0, piece.byteSize()));
      converter.check("this rank", "external32");
    } else {
      items.pack(start, piece, 0, piece.byteSize());
    }
  }

  private void unpack(long start, MemorySegment piece) {
    if (view.isExternal32) {
      Converter converter =
          new Converter(
              view.inFile(items.type()), start, piece.byteSize(), items.type().representation());
      converter.feed(Place.packed(piece, 0, piece.byteSize()), itemsFor(start, piece));
      converter.check("external32", "this rank");
    } else {
      items.unpack(start, piece, 0, piece.byteSize());
    }
  }

  /** The part of the items that is {@code piece} in the file, from {@code start} on. */
  private Place itemsFor(long start, MemorySegment piece) {
    long first = inMemory(start);
    return new Place(
        items.memory(),
        items.origin(),
        new ShiftedLayout(items.type().layout(), first),
        inMemory(start + piece.byteSize()) - first);
  }

  /** The packed size in memory of the items' first {@code bytes} in the file. */
  private long inMemory(long bytes) {
    return view.isExternal32
        ? view.inFile(items.type()).bytesIn(items.type().representation(), bytes)
        : bytes;
  }

  /** Rounds down to where the items may be cut: conversion needs whole elements. */
  private long wholeUnits(long bytes) {
    long whole = bytes;
    while (view.isExternal32 && view.inFile(items.type()).elementsIn(whole) < 0) {
      whole--;
    }
    return whole;
  }
}
