package org.hawser.mpi;

import java.util.Arrays;
import org.hawser.internal.core.collective.Collectives;
import org.hawser.internal.core.collective.Span;
import org.hawser.internal.core.match.Operation;
import org.jspecify.annotations.Nullable;

/** The collectives on slices, with the rules for their lengths. */
record SliceCollectives(Collectives run, int rank, int size) {
  Operation broadcast(Slice<?> data, int root) {
    return run.bcast(rank == root ? data.span() : data.writable().span(), root);
  }

  Operation gather(Slice<?> own, @Nullable Slice<?> all, int root) {
    if (rank != root) {
      return run.gather(own.span(), null, root);
    }
    Slice<?> whole = wholeOf(own, all).writable();
    return run.gather(unlessInPlace(own, whole), whole.span(), root);
  }

  Operation allGather(Slice<?> own, Slice<?> all) {
    return run.allgather(unlessInPlace(own, wholeOf(own, all)), all.writable().span());
  }

  Operation scatter(@Nullable Slice<?> all, Slice<?> own, int root) {
    if (rank != root) {
      return run.scatter(null, own.writable().span(), root);
    }
    Slice<?> whole = wholeOf(own.writable(), all);
    return run.scatter(whole.span(), unlessInPlace(own, whole), root);
  }

  Operation allToAll(Slice<?> sent, Slice<?> received) {
    if (sent.length() != received.length() || sent.length() % size != 0) {
      throw new IllegalArgumentException(
          sent
              + " and "
              + received
              + " do not both hold an equal share for each of "
              + size
              + " ranks");
    }
    return run.alltoall(
        isSame(sent, received) ? null : apart(sent, received), received.writable().span());
  }

  Operation reduce(Slice<?> data, Reduction how, int root) {
    return rank == root
        ? run.reduce(null, data.writable().span(), data.element.map, how.op, root)
        : run.reduce(data.span(), null, data.element.map, how.op, root);
  }

  /** In place, {@code data} is null. */
  Operation allReduce(@Nullable Slice<?> data, Slice<?> result, Reduction how) {
    return run.allreduce(
        data == null ? null : data.span(), result.writable().span(), result.element.map, how.op);
  }

  Operation scan(Slice<?> data, Reduction how) {
    return run.scan(null, data.writable().span(), data.element.map, how.op);
  }

  Operation exclusiveScan(Slice<?> data, Reduction how) {
    return run.exscan(null, data.writable().span(), data.element.map, how.op);
  }

  Operation reduceScatter(Slice<?> all, Slice<?> own, Reduction how) {
    long[] shares = new long[size];
    Arrays.fill(shares, own.length());
    return run.reduceScatter(
        apart(wholeOf(own, all), own), own.writable().span(), shares, own.element.map, how.op);
  }

  private Slice<?> wholeOf(Slice<?> own, @Nullable Slice<?> all) {
    if (all == null || all.length() != size * own.length()) {
      throw new IllegalArgumentException(
          size
              + " ranks with "
              + own
              + " each need one of "
              + size * own.length()
              + " for all, not "
              + all);
    }
    return all;
  }

  private @Nullable Span unlessInPlace(Slice<?> own, Slice<?> all) {
    return isSame(own, all.range(rank * own.length(), (rank + 1) * own.length()))
        ? null
        : apart(own, all);
  }

  private static boolean isSame(Slice<?> one, Slice<?> other) {
    return one.overlaps(0, other, 0);
  }

  private static Span apart(Slice<?> sent, Slice<?> other) {
    if (sent.length() > 0 && sent.overlaps(sent.bytes(), other, other.bytes())) {
      throw new IllegalArgumentException("the two slices overlap");
    }
    return sent.span();
  }
}
