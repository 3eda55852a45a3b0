package org.hawser.internal.core.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.process.LocalJob;

/** One rank of a test job, with a window over an array of ints. */
@SuppressWarnings("ArrayRecordComponent") // The array is there to be changed, never compared.
record WindowJob(SharingGroup members, Window window, int[] memory) {
  /** Runs the program with accesses as messages, and again with every rank's array mapped. */
  static void run(int ranks, int length, Consumer<WindowJob> program) {
    run(ranks, length, false, program);
    run(ranks, length, true, program);
  }

  private static void run(int ranks, int length, boolean maps, Consumer<WindowJob> program) {
    int[][] memories = new int[ranks][length];
    MemorySegment[] parts =
        maps ? Stream.of(memories).map(MemorySegment::ofArray).toArray(MemorySegment[]::new) : null;
    LocalJob.run(
        ranks,
        engine -> {
          SharingGroup members = membersOf(engine);
          int[] memory = memories[members.rank()];
          Window window = new Window(members, Flavor.CREATED, memory, 4L * length, 4, false, parts);
          assertThat(window.isMapped()).isEqualTo(maps && engine.heaps().own() != null);
          program.accept(new WindowJob(members, window, memory));
          window.free();
        });
  }

  static SharingGroup membersOf(Engine engine) {
    return new SharingGroup(new WorldState(engine, 0).everyone());
  }

  static TypedItems ints(int... values) {
    return new TypedItems(values, 0, values.length, Types.INT);
  }

  static Target intsAt(int rank, long displacement, long count) {
    return new Target(rank, displacement, count, Types.INT);
  }

  int rank() {
    return members.rank();
  }

  int next() {
    return (rank() + 1) % members.size();
  }

  int previous() {
    return (rank() + members.size() - 1) % members.size();
  }

  Accessor accessor() {
    return window.accessor();
  }

  void put(int target, long displacement, int... values) {
    accessor().put(ints(values), intsAt(target, displacement, values.length), false);
  }

  /** The result is filled once the access completes. */
  int[] get(int target, long displacement, int count) {
    int[] values = new int[count];
    accessor().get(ints(values), intsAt(target, displacement, count), false);
    return values;
  }
}
