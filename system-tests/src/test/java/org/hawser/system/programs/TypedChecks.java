package org.hawser.system.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import mpi.MPI;
import org.hawser.mpi.Communicator;
import org.hawser.mpi.Grid;
import org.hawser.mpi.MessageException;
import org.hawser.mpi.Receipt;
import org.hawser.mpi.Received;
import org.hawser.mpi.Reduction;
import org.hawser.mpi.Slice;
import org.hawser.mpi.TypeOf;
import org.hawser.mpi.World;

/**
 * Checks of package {@code org.hawser.mpi}. Each public method is one, and rank 0 prints its name.
 */
public final class TypedChecks {
  enum Kind {
    NEAR,
    FAR
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Hit(String name, double[] scores, List<Integer> path, Set<Kind> kinds) {}

  private final World world;
  private final int rank;
  private final int size;
  private final int next;
  private final int previous;
  private final int root;

  private TypedChecks(World world) {
    this.world = world;
    rank = world.rank();
    size = world.size();
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    root = size - 1;
  }

  public static List<Method> all() {
    return Arrays.stream(TypedChecks.class.getDeclaredMethods())
        .filter(method -> method.getModifiers() == Modifier.PUBLIC)
        .sorted(Comparator.comparing(Method::getName))
        .toList();
  }

  public static void main(String[] args) throws Exception {
    try (World world = World.join()) {
      for (Method check : all()) {
        check.invoke(new TypedChecks(world));
        world.barrier();
        assertThat(world.hasMessage(World.ANY_SOURCE)).as("left by %s", check).isFalse();
        world.barrier();
        if (world.rank() == 0) {
          IO.println(check.getName());
        }
      }
    }
  }

  private static Hit hitOf(int rank) {
    return new Hit("hit " + rank, new double[] {rank, 0.5}, List.of(rank), Set.of(Kind.values()));
  }

  private List<Integer> ranks() {
    return IntStream.range(0, size).boxed().toList();
  }

  public void valuesGoRoundARing() {
    world.send(hitOf(rank), next);
    world.tag(7).send(null, next);
    world.send(rank, next);
    String nothing = world.tag(7).receive(previous);
    Hit hit = world.receive(previous);
    Received<Integer> number = world.receiveAny();
    assertThat(nothing).isNull();
    assertThat(hit).usingRecursiveComparison().isEqualTo(hitOf(previous));
    assertThat(number).isEqualTo(new Received<>(previous, previous, 0));
  }

  public void arraysOfAnyLengthArriveAsNewOnes() {
    for (int length : new int[] {0, 1, 5_000, 300_000}) {
      long[] got =
          world.exchange(
              IntStream.range(rank, rank + length).asLongStream().toArray(), next, previous);
      assertThat(
              Arrays.equals(
                  got, IntStream.range(previous, previous + length).asLongStream().toArray()))
          .isTrue();
    }
    world.send(new boolean[] {true, false}, next);
    world.send(Slice.of("abcd".toCharArray(), 1, 3), next);
    Object flags = world.receive(previous);
    char[] letters = world.receive(previous);
    assertThat(flags).isEqualTo(new boolean[] {true, false});
    assertThat(letters).containsExactly('b', 'c');
  }

  public void slicesAndSegmentsAreFilledInPlace() {
    double[] room = new double[5];
    world.tag(3).send(new double[] {rank, 2}, next);
    assertThat(world.receiveInto(Slice.of(room, 1, 4), World.ANY_SOURCE))
        .isEqualTo(new Receipt(previous, 3, 2));
    assertThat(room).containsExactly(0, previous, 2, 0, 0);

    MemorySegment segment = world.allocate(1 << 20);
    segment.setAtIndex(ValueLayout.JAVA_INT, 1000, rank);
    Slice<Integer> ints = Slice.of(segment, ValueLayout.JAVA_INT);
    assertThat(world.exchangeInto(ints, next, ints, previous).count()).isEqualTo(1 << 18);
    assertThat(segment.getAtIndex(ValueLayout.JAVA_INT, 1000)).isEqualTo(previous);
  }

  public void anotherTypeIsNamedAndTheNextMessageComes() {
    for (Object sent :
        List.of(hitOf(0), new long[2], new long[2], "text", new int[3], List.of(1), "last")) {
      world.send(sent, next);
    }
    assertRefused(() -> world.<String>receive(previous), "TypedChecks$Hit, not java.lang.String");
    assertRefused(() -> world.<double[]>receive(previous), "long[], not double[]");
    assertRefused(() -> world.receiveInto(new double[2], previous), "long[], not double[]");
    assertRefused(
        () -> world.receiveInto(new byte[99], previous), "no array of primitives, not byte[]");
    assertRefused(() -> world.receiveInto(new int[2], previous), "has room for 8");
    assertRefused(
        () -> world.receive(previous, new TypeOf<List<Hit>>() {}), "java.lang.Integer, not");
    assertThat(world.<String>receive(previous)).isEqualTo("last");
    assertRefused(() -> world.send(new Thread(), next), "java.lang.Thread cannot travel");
  }

  private static void assertRefused(Runnable call, String text) {
    assertThatThrownBy(call::run).isInstanceOf(MessageException.class).hasMessageContaining(text);
  }

  public void wrongArgumentsAreNamed() {
    Map<String, Runnable> calls =
        Map.of(
            "-1 is not a rank", () -> world.send(1, -1),
            "is not a rank: they go", () -> world.receive(size),
            "tag(7).receive(0)", () -> world.receive(0, 7),
            "the root 99", () -> world.broadcast("", 99),
            "a value for each", () -> world.allToAll(List.of()),
            "for all, not",
                () -> world.allGatherInto(Slice.of(new int[1]), Slice.of(new int[size + 1])),
            "two halos", () -> new TypedChecks(world).thinHalo());
    for (String text : calls.keySet().stream().sorted().toList()) {
      assertThatThrownBy(calls.get(text)::run)
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining(text);
    }
    try (Arena arena = Arena.ofConfined()) {
      assertThatThrownBy(() -> Slice.of(arena.allocate(8))).hasMessageContaining("confined");
    }
    Communicator closed = world.duplicate();
    closed.close();
    assertThatThrownBy(() -> closed.tag(1).send(1, 0)).hasMessage("the communicator is closed");
  }

  private void thinHalo() {
    world.grid(0).exchangeHalo(new double[2], 1);
  }

  public void valuesGoThroughEveryCollective() {
    List<Hit> hits = world.broadcast(rank == root ? List.of(hitOf(root)) : null, root);
    assertThat(hits.getFirst().name()).isEqualTo("hit " + root);
    assertThat(world.gather(rank, root)).isEqualTo(rank == root ? ranks() : List.of());
    assertThat(world.allGather(rank)).isEqualTo(ranks());
    assertThat(world.<Integer>scatter(rank == root ? ranks() : null, root)).isEqualTo(rank);
    assertThat(world.allToAll(ranks().stream().map(to -> rank + ">" + to).toList()))
        .isEqualTo(ranks().stream().map(from -> from + ">" + rank).toList());
    String all = "0123456789".substring(0, size);
    assertThat(world.reduce("" + rank, String::concat, root))
        .isEqualTo(Optional.of(all).filter(_ -> rank == root));
    assertThat(world.allReduce("" + rank, String::concat)).isEqualTo(all);
    assertThat(world.scan("" + rank, String::concat)).isEqualTo(all.substring(0, rank + 1));
    assertThat(world.exclusiveScan("" + rank, String::concat).orElse(""))
        .isEqualTo(all.substring(0, rank));
    assertThat(world.reduceScatter(ranks(), Integer::sum)).isEqualTo(rank * size);
  }

  public void numbersAreCombined() {
    int sum = size * (size - 1) / 2;
    assertThat(world.allReduce((long) rank << 40, Reduction.SUM)).isEqualTo((long) sum << 40);
    assertThat(world.allReduce(new double[] {rank, -rank}, Reduction.MAX)).containsExactly(root, 0);
    assertThat(world.reduce(2f, Reduction.PRODUCT, 0).orElse(0f))
        .isEqualTo(rank == 0 ? 1 << size : 0);
    assertThat(world.scan(1, Reduction.SUM)).isEqualTo(rank + 1);
    assertThat(world.exclusiveScan(1L, Reduction.SUM)).isEqualTo(rank);
    assertThat(world.exclusiveScan(rank, Reduction.MIN))
        .isEqualTo(rank == 0 ? Integer.MAX_VALUE : 0);
  }

  public void slicesGoThroughEveryCollective() {
    int[] every = IntStream.range(0, size).toArray();
    int[] own = {rank};
    int[] all = new int[size];
    world.gatherInto(Slice.of(own), rank == root ? Slice.of(all) : null, root);
    world.broadcastInto(all, root);
    assertThat(all).isEqualTo(every);
    Arrays.fill(all, rank);
    world.allGatherInto(Slice.of(all, rank, rank + 1), Slice.of(all));
    assertThat(all).isEqualTo(every);
    world.scatterInto(Slice.of(Arrays.stream(every).map(i -> -i).toArray()), Slice.of(own), root);
    assertThat(own).containsExactly(-rank);
    world.allToAllInto(Slice.of(every), Slice.of(all));
    assertThat(all).containsOnly(rank);
    world.reduceScatterInto(Slice.of(every), Slice.of(own), Reduction.SUM);
    assertThat(own).containsExactly(rank * size);
    short[] ones = {1, 1, 1};
    world.scanInto(Slice.of(ones, 0, 1), Reduction.SUM);
    world.exclusiveScanInto(Slice.of(ones, 1, 2), Reduction.SUM);
    world.reduceInto(Slice.of(ones, 2, 3), Reduction.SUM, 0);
    assertThat(ones)
        .containsExactly(
            (short) (rank + 1), (short) Math.max(rank, 1), (short) (rank == 0 ? size : 1));
  }

  public void futuresCompose() {
    CompletableFuture<String> name = world.<Hit>receiveAsync(previous).thenApply(Hit::name);
    CompletableFuture<Long> sum = world.allReduceAsync(1L, Reduction.SUM);
    CompletableFuture<List<Integer>> all = world.allGatherAsync(rank);
    double[] room = new double[100_000];
    CompletableFuture<Receipt> filled = world.receiveIntoAsync(room, previous);
    CompletableFuture.allOf(
            world.sendAsync(hitOf(rank), next),
            world.sendAsync(new double[room.length], next),
            name,
            filled,
            world.barrierAsync())
        .join();
    assertThat(name.thenCombine(sum, (text, count) -> text + count).join())
        .isEqualTo("hit " + previous + size);
    assertThat(all.join()).isEqualTo(ranks());
    assertThat(filled.join().count()).isEqualTo(room.length);
  }

  public void aCallbackMayWaitForAnotherFuture() {
    CompletableFuture<Integer> first = world.receiveAsync(previous);
    CompletableFuture<Integer> second = world.receiveAsync(previous);
    CompletableFuture<Integer> both = first.thenApply(number -> number + second.join());
    world.barrier();
    world.send(1, next);
    world.send(2, next);
    assertThat(both.join()).isEqualTo(3);
  }

  public void manyFuturesCompleteUnwatched() {
    List<CompletableFuture<Integer>> received = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      received.add(world.receiveAsync(previous));
      var _ = world.sendAsync(i, next);
    }
    while (!received.getLast().isDone()) {
      Thread.onSpinWait();
    }
    assertThat(received)
        .map(CompletableFuture::join)
        .isEqualTo(IntStream.range(0, 300).boxed().toList());
  }

  public void aReceiveThatIsGivenUpSwallowsNoMessage() {
    CompletableFuture<String> cancelled = world.receiveAsync(previous);
    assertThat(cancelled.cancel(false)).isTrue();
    assertThat(cancelled).isCancelled();
    if (!Boolean.getBoolean("has.twins")) {
      CompletableFuture<String> late =
          world.<String>receiveAsync(previous).orTimeout(1, TimeUnit.MILLISECONDS);
      assertThatThrownBy(late::join).hasCauseInstanceOf(TimeoutException.class);
    }
    world.barrier();
    assertThat(world.exchange("kept", next, previous)).isEqualTo("kept");
  }

  public void ranksAreSplit() {
    try (Communicator half = world.split(rank % 2, -rank)) {
      assertThat(half.allGather(rank))
          .isEqualTo(ranks().reversed().stream().filter(each -> each % 2 == rank % 2).toList());
    }
    Grid grid = world.grid(0, 0);
    assertThat(grid.rankAt(grid.coordinate(0), grid.coordinate(1))).isEqualTo(rank);
    assertThat(grid.along(1).size()).isEqualTo(grid.length(1));
    assertThat(grid.neighbor(0, -1).isEmpty()).isEqualTo(grid.coordinate(0) == 0);
  }

  public void halosAreFilledWithTheirCorners() {
    int width = 2;
    int[] inner = {3, 4};
    for (boolean wraps : new boolean[] {false, true}) {
      Grid grid = world.grid(new int[2], new boolean[] {wraps, true});
      int[][] expected = new int[inner[0] + 2 * width][inner[1] + 2 * width];
      int[][] rows = new int[expected.length][expected[0].length];
      for (int y = 0; y < rows.length; y++) {
        for (int x = 0; x < rows[y].length; x++) {
          int row = grid.coordinate(0) * inner[0] + y - width;
          int wrapped = Math.floorMod(row, grid.length(0) * inner[0]);
          int column =
              Math.floorMod(grid.coordinate(1) * inner[1] + x - width, grid.length(1) * inner[1]);
          expected[y][x] = wraps || row == wrapped ? 1 + 100 * wrapped + column : 0;
          boolean isOwn = y >= width && y < width + inner[0] && x >= width && x < width + inner[1];
          rows[y][x] = isOwn ? expected[y][x] : 0;
        }
      }
      int[] flat = Arrays.stream(rows).flatMapToInt(Arrays::stream).toArray();
      grid.exchangeHalo(rows, width);
      grid.exchangeHalo(flat, width, rows.length, rows[0].length);
      assertThat(rows).isDeepEqualTo(expected);
      assertThat(flat).isEqualTo(Arrays.stream(expected).flatMapToInt(Arrays::stream).toArray());
    }
  }

  public void theOldDialectsWorkBesideIt() {
    MPI.Init(new String[0]);
    int[] room = new int[1];
    world.send(new int[] {rank}, next);
    MPI.COMM_WORLD.recv(room, 1, MPI.INT, previous, 0);
    MPI.COMM_WORLD.Send(room, 0, 1, MPI.INT, previous, 5);
    assertThat(world.<int[]>receive(next)).containsExactly(rank);
    world.barrier();
    world.send(42, next);
    assertThatThrownBy(() -> MPI.COMM_WORLD.Recv(new int[9], 0, 9, MPI.INT, previous, 0))
        .hasMessageContainingAll("the message holds", "ERR_TYPE");
    Communicator half = Communicator.of(world.split(rank % 2).asIntracomm().dup());
    assertThat(half.allReduce(1, Reduction.SUM)).isEqualTo((size + 1 - rank % 2) / 2);
    MPI.Finalize();
  }
}
