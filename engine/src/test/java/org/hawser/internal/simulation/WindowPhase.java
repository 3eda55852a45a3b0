package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.internal.datatype.PredefinedOp.SUM;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.window.Flavor;
import org.hawser.internal.core.window.Target;
import org.hawser.internal.core.window.Window;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.Types;

/** Epochs of every kind on one window, whose results depend on the order in which ranks arrive. */
final class WindowPhase implements Phase {
  /** Enough longs to travel outside a batch. */
  private static final int WIDE = 2049;

  // A window holds three single cells, and then a block.
  private static final int COUNTER = 0;
  private static final int FLAG = 1;
  private static final int SUMMED = 2;
  private static final int BLOCK = 3;

  private final int width;
  private final List<Consumer<Run>> epochs = new ArrayList<>();

  /** Runs before the window is freed, so that its server steps in between. */
  private final Phase inner;

  WindowPhase(SplittableRandom random, int ranks, Phase inner) {
    this.width = random.nextInt(12) == 0 ? WIDE : 1 + random.nextInt(40);
    this.inner = inner;
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      int rank = random.nextInt(ranks);
      int turns = 1 + random.nextInt(width == WIDE ? 1 : 3);
      epochs.add(
          switch (random.nextInt(5)) {
            case 0 -> run -> run.fences(rank);
            case 1 -> run -> run.lockedUpdates(rank, turns);
            case 2 -> run -> run.tickets(rank, turns);
            case 3 -> run -> run.postAndStart(rank);
            default -> run -> run.spinOnFlag(rank);
          });
    }
  }

  @Override
  public void run(Player player, long context) {
    runOn(player.everyone(context), player, context);
  }

  /** {@code everyone} has all the ranks, in any order. */
  void runOn(CommState everyone, Player player, long context) {
    Run run = new Run(player, new SharingGroup(everyone), width);
    for (Consumer<Run> epoch : epochs) {
      Arrays.fill(run.memory, 0);
      run.party.barrier();
      epoch.accept(run);
      run.party.barrier();
    }
    inner.run(player, context + 1);
    run.window.free();
  }

  private static final class Run {
    final Player player;
    final SharingGroup party;
    final long[] memory;
    final Window window;
    final int width;

    Run(Player player, SharingGroup party, int width) {
      this.player = player;
      this.party = party;
      this.width = width;
      this.memory = new long[BLOCK + width];
      this.window = new Window(party, Flavor.CREATED, memory, 8L * memory.length, 8, false);
    }

    void fences(int shift) {
      int target = (party.rank() + shift) % party.size();
      long mine = player.digest();
      window.fence(false);
      putBlock(target, mine);
      window.accessor().accumulate(longs(1), cells(shift, SUMMED, 1), SUM, false);
      window.fence(false);
      long[] back = getBlock(target);
      player.observe(uniform(ownBlock()));
      assertThat(memory[SUMMED]).isEqualTo(party.rank() == shift ? party.size() : 0);
      window.fence(true);
      assertThat(uniform(back)).isEqualTo(mine);
    }

    void lockedUpdates(int owner, int turns) {
      for (int turn = 0; turn < turns; turn++) {
        window.lock(owner, true, false);
        long[] old = getBlock(owner);
        window.flush(owner, false);
        putBlock(owner, uniform(old) + 1);
        player.observe(old[0]);
        window.unlock(owner);
      }
      party.barrier();
      assertThat(uniform(ownBlock())).isEqualTo(party.rank() == owner ? turns * party.size() : 0);
    }

    void tickets(int owner, int turns) {
      long[] tickets = new long[turns];
      window.lockAll(false);
      for (int turn = 0; turn < turns; turn++) {
        TypedItems ticket = new TypedItems(tickets, 8L * turn, 1, Types.LONG);
        window.accessor().fetchAndOp(longs(1), ticket, cells(owner, COUNTER, 1), SUM);
        window.flush(owner, true);
        player.observe(tickets[turn]);
      }
      window.unlockAll();
      assertThat(
              Arrays.stream(party.gather(tickets)).flatMapToLong(Arrays::stream).sorted().toArray())
          .isEqualTo(LongStream.range(0, (long) turns * party.size()).toArray());
    }

    void postAndStart(int shift) {
      int target = (party.rank() + shift) % party.size();
      int origin = Math.floorMod(party.rank() - shift, party.size());
      long mine = player.digest();
      player.compute();
      window.post(new int[] {origin});
      window.start(new int[] {target});
      putBlock(target, mine);
      window.complete();
      while (!window.testExposure()) {
        player.observe(0);
      }
      assertThat(uniform(ownBlock())).isEqualTo(party.gather(mine)[origin][0]);
    }

    void spinOnFlag(int watcher) {
      window.lockAll(false);
      window.accessor().accumulate(longs(1), cells(watcher, FLAG, 1), SUM, false);
      window.flush(watcher, true);
      while (party.rank() == watcher && readFlag() < party.size()) {
        player.observe(readFlag());
        window.sync();
      }
      window.unlockAll();
    }

    /** Other threads' calls serve the window too, so a bare read would race with them. */
    private long readFlag() {
      return player.engine.inOrder(() -> memory[FLAG]);
    }

    private void putBlock(int target, long value) {
      long[] block = new long[width];
      Arrays.fill(block, value);
      window.accessor().put(longs(block), cells(target, BLOCK, width), false);
    }

    private long[] getBlock(int target) {
      long[] block = new long[width];
      window.accessor().get(longs(block), cells(target, BLOCK, width), false);
      return block;
    }

    private long[] ownBlock() {
      return Arrays.copyOfRange(memory, BLOCK, memory.length);
    }
  }

  private static long uniform(long[] block) {
    assertThat(Arrays.stream(block).distinct()).as("values in one block").hasSize(1);
    return block[0];
  }

  static TypedItems longs(long... values) {
    return new TypedItems(values, 0, values.length, Types.LONG);
  }

  static Target cells(int rank, int first, int count) {
    return new Target(rank, first, count, Types.LONG);
  }
}
