package org.hawser.mpi;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import mpi.Intracomm;
import org.hawser.internal.core.collective.Collectives;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Construction;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.comm.Resilience;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.DialectBridge;
import org.hawser.internal.session.Session;
import org.hawser.internal.values.Expected;
import org.jspecify.annotations.Nullable;

/**
 * Some ranks, numbered from 0, whose messages are apart from all others.
 *
 * <p>All its ranks must make its <em>collective</em> calls, in the same order. Each has a form that
 * returns values, and a quicker one, named {@code ...Into}, that works in {@linkplain Slice
 * slices}. A rank's own slice may be its place in the slice for all. A lambda that combines values
 * must be associative, but need not commute, and gets copies that it may change.
 *
 * {@snippet class=Snippets region=collectives}
 */
public sealed class Communicator extends Channel implements AutoCloseable permits World, Grid {
  Communicator(CommState comm) {
    super(comm, null, Engine.ANY_TAG);
  }

  /** The same communicator as one of package {@code mpi}. */
  public static Communicator of(Intracomm other) {
    try {
      return new Communicator(DialectBridge.get().stateOf(other));
    } catch (MpiError e) {
      throw Exceptions.of("Communicator.of", e);
    }
  }

  /** The same communicator in package {@code mpi}, for its windows and files. */
  public final Intracomm asIntracomm() {
    requireOpen();
    return (Intracomm) DialectBridge.get().handleOf(comm);
  }

  /** This rank's number. */
  public final int rank() {
    return comm.rank();
  }

  /** The number of ranks. */
  public final int size() {
    return comm.size();
  }

  /**
   * The messages with that tag, which is 0 or more. The communicator itself sends with the tag 0,
   * and receives any.
   */
  public final Channel tag(int tag) {
    if (tag < 0) {
      throw new IllegalArgumentException("the tag " + tag + " is negative");
    }
    return new Channel(comm, this, tag);
  }

  /** Waits until all ranks have come here. */
  public final void barrier() {
    requireOpen();
    try {
      Session.current().barrier(comm);
    } catch (MpiError e) {
      throw Exceptions.of("barrier", e);
    }
  }

  /** Starts a {@link #barrier}. */
  public final CompletableFuture<@Nullable Void> barrierAsync() {
    return later("barrierAsync", run -> Started.of(run.barrier()));
  }

  /** As {@link #broadcast(Object, int, Object...)}, but it checks type arguments too. */
  public final <T extends @Nullable Object> T broadcast(
      @Nullable T value, int root, TypeOf<T> type) {
    return now("broadcast", run -> this.<T>values(run, type.expected).broadcast(value, root));
  }

  /** Gives every rank the root's value. That of the others is ignored, and may be null. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> T broadcast(
      @Nullable T value, int root, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("broadcast", run -> this.<T>values(run, type).broadcast(value, root));
  }

  /** Starts to {@link #broadcast(Object, int, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> CompletableFuture<T> broadcastAsync(
      @Nullable T value, int root, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("broadcastAsync", run -> this.<T>values(run, type).broadcast(value, root));
  }

  /** Gives the root all ranks' values, in their order. The others get an empty list. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> List<T> gather(T value, int root, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("gather", run -> this.<T>values(run, type).gather(value, root));
  }

  /** Starts to {@link #gather(Object, int, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> CompletableFuture<List<T>> gatherAsync(
      T value, int root, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("gatherAsync", run -> this.<T>values(run, type).gather(value, root));
  }

  /** Gives every rank all ranks' values, in their order. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> List<T> allGather(T value, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("allGather", run -> this.<T>values(run, type).allGather(value));
  }

  /** Starts to {@link #allGather(Object, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> CompletableFuture<List<T>> allGatherAsync(
      T value, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("allGatherAsync", run -> this.<T>values(run, type).allGather(value));
  }

  /** Gives each rank its element of the root's list. The others' may be null. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> T scatter(
      @Nullable List<? extends T> values, int root, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("scatter", run -> this.<T>values(run, type).scatter(values, root));
  }

  /** Starts to {@link #scatter(List, int, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> CompletableFuture<T> scatterAsync(
      @Nullable List<? extends T> values, int root, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("scatterAsync", run -> this.<T>values(run, type).scatter(values, root));
  }

  /** Sends each rank its element of the list, and returns one from each. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> List<T> allToAll(
      List<? extends T> values, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("allToAll", run -> this.<T>values(run, type).allToAll(values));
  }

  /** Starts to {@link #allToAll(List, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T extends @Nullable Object> CompletableFuture<List<T>> allToAllAsync(
      List<? extends T> values, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("allToAllAsync", run -> this.<T>values(run, type).allToAll(values));
  }

  /** Gives the root all ranks' values, combined in their order, and the others nothing. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> Optional<T> reduce(T value, BinaryOperator<T> op, int root, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("reduce", run -> this.<T>values(run, type).reduce(value, op, root));
  }

  /** Starts to {@link #reduce(Object, BinaryOperator, int, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> CompletableFuture<Optional<T>> reduceAsync(
      T value, BinaryOperator<T> op, int root, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("reduceAsync", run -> this.<T>values(run, type).reduce(value, op, root));
  }

  /** Gives every rank all ranks' values, combined in their order. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> T allReduce(T value, BinaryOperator<T> op, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("allReduce", run -> this.<T>values(run, type).allReduce(value, op));
  }

  /** Starts to {@link #allReduce(Object, BinaryOperator, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> CompletableFuture<T> allReduceAsync(
      T value, BinaryOperator<T> op, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("allReduceAsync", run -> this.<T>values(run, type).allReduce(value, op));
  }

  /** Combines the values of this rank and those before it. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> T scan(T value, BinaryOperator<T> op, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("scan", run -> this.<T>values(run, type).scan(value, op));
  }

  /** Starts to {@link #scan(Object, BinaryOperator, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> CompletableFuture<T> scanAsync(T value, BinaryOperator<T> op, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("scanAsync", run -> this.<T>values(run, type).scan(value, op));
  }

  /** Combines the values of the ranks before this one, of which rank 0 has none. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> Optional<T> exclusiveScan(T value, BinaryOperator<T> op, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("exclusiveScan", run -> this.<T>values(run, type).exclusiveScan(value, op));
  }

  /** Starts to {@link #exclusiveScan(Object, BinaryOperator, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> CompletableFuture<Optional<T>> exclusiveScanAsync(
      T value, BinaryOperator<T> op, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("exclusiveScanAsync", run -> this.<T>values(run, type).exclusiveScan(value, op));
  }

  /** Gives each rank its element of all ranks' lists, combined. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> T reduceScatter(List<? extends T> values, BinaryOperator<T> op, T... inferred) {
    Expected type = expectedBy(inferred);
    return now("reduceScatter", run -> this.<T>values(run, type).reduceScatter(values, op));
  }

  /** Starts to {@link #reduceScatter(List, BinaryOperator, Object...)}. */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only its class is read.
  public final <T> CompletableFuture<T> reduceScatterAsync(
      List<? extends T> values, BinaryOperator<T> op, T... inferred) {
    Expected type = expectedBy(inferred);
    return later("reduceScatterAsync", run -> this.<T>values(run, type).reduceScatter(values, op));
  }

  /** Fills every rank's slice from the root's. */
  public final void broadcastInto(Slice<?> data, int root) {
    now("broadcastInto", run -> Started.of(slices(run).broadcast(data, root)));
  }

  /** Starts to {@link #broadcastInto(Slice, int)}. */
  public final CompletableFuture<@Nullable Void> broadcastIntoAsync(Slice<?> data, int root) {
    return later("broadcastIntoAsync", run -> Started.of(slices(run).broadcast(data, root)));
  }

  /** Fills the root's {@code all} with every rank's {@code own}. The others' may be null. */
  public final <E> void gatherInto(Slice<E> own, @Nullable Slice<E> all, int root) {
    now("gatherInto", run -> Started.of(slices(run).gather(own, all, root)));
  }

  /** Starts to {@link #gatherInto(Slice, Slice, int)}. */
  public final <E> CompletableFuture<@Nullable Void> gatherIntoAsync(
      Slice<E> own, @Nullable Slice<E> all, int root) {
    return later("gatherIntoAsync", run -> Started.of(slices(run).gather(own, all, root)));
  }

  /** Fills every rank's {@code all} with every rank's {@code own}. */
  public final <E> void allGatherInto(Slice<E> own, Slice<E> all) {
    now("allGatherInto", run -> Started.of(slices(run).allGather(own, all)));
  }

  /** Starts to {@link #allGatherInto(Slice, Slice)}. */
  public final <E> CompletableFuture<@Nullable Void> allGatherIntoAsync(
      Slice<E> own, Slice<E> all) {
    return later("allGatherIntoAsync", run -> Started.of(slices(run).allGather(own, all)));
  }

  /** Fills each rank's {@code own} with its share of the root's {@code all}. */
  public final <E> void scatterInto(@Nullable Slice<E> all, Slice<E> own, int root) {
    now("scatterInto", run -> Started.of(slices(run).scatter(all, own, root)));
  }

  /** Starts to {@link #scatterInto(Slice, Slice, int)}. */
  public final <E> CompletableFuture<@Nullable Void> scatterIntoAsync(
      @Nullable Slice<E> all, Slice<E> own, int root) {
    return later("scatterIntoAsync", run -> Started.of(slices(run).scatter(all, own, root)));
  }

  /** Sends each rank its share of {@code sent}, and receives a share from each. */
  public final <E> void allToAllInto(Slice<E> sent, Slice<E> received) {
    now("allToAllInto", run -> Started.of(slices(run).allToAll(sent, received)));
  }

  /** Starts to {@link #allToAllInto(Slice, Slice)}. */
  public final <E> CompletableFuture<@Nullable Void> allToAllIntoAsync(
      Slice<E> sent, Slice<E> received) {
    return later("allToAllIntoAsync", run -> Started.of(slices(run).allToAll(sent, received)));
  }

  /** Replaces the root's elements by those of all ranks, combined. */
  public final void reduceInto(Slice<? extends Number> data, Reduction how, int root) {
    now("reduceInto", run -> Started.of(slices(run).reduce(data, how, root)));
  }

  /** Starts to {@link #reduceInto(Slice, Reduction, int)}. */
  public final CompletableFuture<@Nullable Void> reduceIntoAsync(
      Slice<? extends Number> data, Reduction how, int root) {
    return later("reduceIntoAsync", run -> Started.of(slices(run).reduce(data, how, root)));
  }

  /** Replaces every rank's elements by those of all ranks, combined. */
  public final void allReduceInto(Slice<? extends Number> data, Reduction how) {
    now("allReduceInto", run -> Started.of(slices(run).allReduce(null, data, how)));
  }

  /** Starts to {@link #allReduceInto(Slice, Reduction)}. */
  public final CompletableFuture<@Nullable Void> allReduceIntoAsync(
      Slice<? extends Number> data, Reduction how) {
    return later("allReduceIntoAsync", run -> Started.of(slices(run).allReduce(null, data, how)));
  }

  /** Replaces the elements by those of this rank and the ones before it, combined. */
  public final void scanInto(Slice<? extends Number> data, Reduction how) {
    now("scanInto", run -> Started.of(slices(run).scan(data, how)));
  }

  /** Starts to {@link #scanInto(Slice, Reduction)}. */
  public final CompletableFuture<@Nullable Void> scanIntoAsync(
      Slice<? extends Number> data, Reduction how) {
    return later("scanIntoAsync", run -> Started.of(slices(run).scan(data, how)));
  }

  /** As {@link #scanInto}, but without this rank's own. Rank 0 keeps its elements. */
  public final void exclusiveScanInto(Slice<? extends Number> data, Reduction how) {
    now("exclusiveScanInto", run -> Started.of(slices(run).exclusiveScan(data, how)));
  }

  /** Starts to {@link #exclusiveScanInto(Slice, Reduction)}. */
  public final CompletableFuture<@Nullable Void> exclusiveScanIntoAsync(
      Slice<? extends Number> data, Reduction how) {
    return later("exclusiveScanIntoAsync", run -> Started.of(slices(run).exclusiveScan(data, how)));
  }

  /** Fills each rank's {@code own} with its share of all ranks' {@code all}, combined. */
  public final <E extends Number> void reduceScatterInto(
      Slice<E> all, Slice<E> own, Reduction how) {
    now("reduceScatterInto", run -> Started.of(slices(run).reduceScatter(all, own, how)));
  }

  /** Starts to {@link #reduceScatterInto(Slice, Slice, Reduction)}. */
  public final <E extends Number> CompletableFuture<@Nullable Void> reduceScatterIntoAsync(
      Slice<E> all, Slice<E> own, Reduction how) {
    return later(
        "reduceScatterIntoAsync", run -> Started.of(slices(run).reduceScatter(all, own, how)));
  }

  // Repeat for $type: byte, boolean, char, short, int, long, float, double
  /** Fills every rank's array from the root's. */
  public final void broadcastInto($type[] data, int root) {
    broadcastInto(Slice.of(data), root);
  }

  // End of repeat.

  // Repeat for $type: int, long, float, double
  /** Gives every rank all ranks' numbers, combined. */
  public final $type allReduce($type value, Reduction how) {
    $type[] cell = {value};
    now("allReduce", run -> Started.of(slices(run).allReduce(null, Slice.of(cell), how)));
    return cell[0];
  }

  /** Starts to {@link #allReduce($type, Reduction)}. */
  public final CompletableFuture<$Box> allReduceAsync($type value, Reduction how) {
    $type[] cell = {value};
    return later(
        "allReduceAsync",
        run -> new Started<>(slices(run).allReduce(null, Slice.of(cell), how), () -> cell[0]));
  }

  /** Gives every rank a new array of all ranks' elements, combined. */
  public final $type[] allReduce($type[] values, Reduction how) {
    $type[] all = new $type[values.length];
    now(
        "allReduce",
        run -> Started.of(slices(run).allReduce(Slice.of(values), Slice.of(all), how)));
    return all;
  }

  /** Replaces every rank's elements by those of all ranks, combined. */
  public final void allReduceInto($type[] data, Reduction how) {
    allReduceInto(Slice.of(data), how);
  }

  /** Gives the root all ranks' numbers, combined, and the others nothing. */
  public final Optional<$Box> reduce($type value, Reduction how, int root) {
    return reduce(new $type[] {value}, how, root).map(cell -> cell[0]);
  }

  /** Gives the root a new array of all ranks' elements, combined, and the others nothing. */
  public final Optional<$type[]> reduce($type[] values, Reduction how, int root) {
    $type[] data = rank() == root ? values.clone() : values;
    now("reduce", run -> Started.of(slices(run).reduce(Slice.of(data), how, root)));
    return rank() == root ? Optional.of(data) : Optional.empty();
  }

  /** Combines the numbers of this rank and those before it. */
  public final $type scan($type value, Reduction how) {
    $type[] cell = {value};
    now("scan", run -> Started.of(slices(run).scan(Slice.of(cell), how)));
    return cell[0];
  }

  /** Combines the numbers of the ranks before this one. On rank 0 a sum is 0, say. */
  public final $type exclusiveScan($type value, Reduction how) {
    $type[] cell = {value};
    now("exclusiveScan", run -> Started.of(slices(run).exclusiveScan(Slice.of(cell), how)));
    return rank() == 0 ? how.identity.$typeValue() : cell[0];
  }

  // End of repeat.

  /**
   * Puts the ranks of each color, which is 0 or more, in a communicator, in their present order.
   */
  public final Communicator split(int color) {
    return split(color, 0);
  }

  /** The same, in the order of their keys. */
  public final Communicator split(int color, int key) {
    if (color < 0) {
      throw new IllegalArgumentException("split: the color " + color + " is negative");
    }
    return call(
        "split", () -> new Communicator(requireNonNull(Construction.split(comm, color, key))));
  }

  /** Puts the ranks of each host in a communicator. With replicas, each rank is alone in one. */
  public final Communicator splitByHost() {
    return call(
        "splitByHost",
        () -> new Communicator(requireNonNull(Construction.splitShared(comm, true, 0))));
  }

  /** The same ranks with messages of their own, as a library needs. It is collective. */
  public final Communicator duplicate() {
    return call("duplicate", () -> new Communicator(comm.duplicate()));
  }

  /**
   * Arranges all the ranks in a grid, row by row. It is collective.
   *
   * @param lengths of each dimension; those that are 0 are chosen to be as equal as they can
   */
  public final Grid grid(int... lengths) {
    return grid(lengths, new boolean[lengths.length]);
  }

  /** A {@link #grid(int...)} in which every dimension wraps round. */
  public final Grid torus(int... lengths) {
    boolean[] wraps = new boolean[lengths.length];
    Arrays.fill(wraps, true);
    return grid(lengths, wraps);
  }

  /** A {@link #grid(int...)} in which some dimensions wrap round. */
  public final Grid grid(int[] lengths, boolean[] wraps) {
    return call("grid", () -> Grid.arrange(comm, lengths, wraps));
  }

  /**
   * Makes every rank's calls on this communicator throw {@link RankFailureException}, those that
   * wait too, except for {@link #agree} and {@link #shrink}. Call it when you have caught one,
   * since others may be waiting for this rank.
   */
  public final void revoke() {
    call(
        "revoke",
        () -> {
          comm.resilience().revoke();
          return true;
        });
  }

  /**
   * Makes a communicator of the ranks that have not failed, in their present order. It is
   * collective, and {@linkplain #revoke revokes} this one.
   *
   * {@snippet class=Snippets region=shrink}
   */
  public final Communicator shrink() {
    return call(
        "shrink",
        () -> {
          CommState[] made = new CommState[1];
          comm.resilience().revoke();
          comm.resilience().shrink(survivors -> made[0] = survivors).await(comm.engine());
          return new Communicator(made[0]);
        });
  }

  /**
   * Returns the same on all survivors: whether every rank has passed true, and none has failed. It
   * is collective, and works while ranks fail.
   */
  public final boolean agree(boolean isWell) {
    return call(
        "agree",
        () -> {
          boolean[] areAllWell = {false};
          Resilience resilience = comm.resilience();
          int vote = isWell && resilience.failed().size() == 0 ? 1 : 0;
          try {
            resilience.agree(vote, all -> areAllWell[0] = all == 1).await(comm.engine());
          } catch (MpiError e) {
            if (e.errorClass() != ErrorClass.PROC_FAILED) {
              throw e;
            }
            return false;
          }
          return areAllWell[0];
        });
  }

  /** The ranks that this one knows to have failed, in ascending order. */
  public final List<Integer> failedRanks() {
    return call(
        "failedRanks",
        () ->
            Arrays.stream(comm.resilience().failed().engineRanks())
                .map(comm.group()::rankOf)
                .sorted()
                .boxed()
                .toList());
  }

  /** Refuses further calls. It does not wait for other ranks, and what was started goes on. */
  @Override
  public final synchronized void close() {
    if (!isClosed) {
      isClosed = true;
      onClose();
    }
  }

  void onClose() {
    // The garbage collector takes the rest.
  }

  private <T extends @Nullable Object> ValueCollectives<T> values(Collectives run, Expected type) {
    return new ValueCollectives<>(run, rank(), size(), type);
  }

  private SliceCollectives slices(Collectives run) {
    return new SliceCollectives(run, rank(), size());
  }

  private <T extends @Nullable Object> T now(String name, Function<Collectives, Started<T>> start) {
    requireOpen();
    try {
      return start.apply(comm.team().blocking()).result().get();
    } catch (RuntimeException e) {
      throw Exceptions.of(name, e);
    }
  }

  private <T extends @Nullable Object> CompletableFuture<T> later(
      String name, Function<Collectives, Started<T>> start) {
    return call(
        name,
        () -> {
          Started<T> started = start.apply(comm.team().nonBlocking());
          RequestState request = new RequestState(started.operation());
          return Completer.get()
              .<T>watch(name, RequestFuture.Kind.BINDING, request, _ -> started.result().get());
        });
  }
}
