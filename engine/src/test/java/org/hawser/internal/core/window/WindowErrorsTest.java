package org.hawser.internal.core.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.internal.core.window.WindowJob.ints;
import static org.hawser.internal.core.window.WindowJob.intsAt;
import static org.hawser.internal.datatype.PredefinedOp.BAND;
import static org.hawser.internal.datatype.PredefinedOp.NO_OP;
import static org.hawser.internal.datatype.PredefinedOp.SUM;
import static org.hawser.internal.error.ErrorClass.DISP;
import static org.hawser.internal.error.ErrorClass.OP;
import static org.hawser.internal.error.ErrorClass.RANK;
import static org.hawser.internal.error.ErrorClass.RMA_ATTACH;
import static org.hawser.internal.error.ErrorClass.RMA_FLAVOR;
import static org.hawser.internal.error.ErrorClass.RMA_RANGE;
import static org.hawser.internal.error.ErrorClass.RMA_SYNC;
import static org.hawser.internal.error.ErrorClass.SIZE;
import static org.hawser.internal.error.ErrorClass.TRUNCATE;
import static org.hawser.internal.error.ErrorClass.TYPE;
import static org.hawser.internal.error.Refusals.assertRefused;

import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.process.LocalJob;
import org.junit.jupiter.api.Test;

class WindowErrorsTest {
  @Test
  void anAccessOutsideTheWindowIsRefusedAndChangesNothing() {
    WindowJob.run(
        2,
        4,
        job -> {
          int next = job.next();
          Target backwards = new Target(next, 0, 1, Types.vector(2, 1, -1, Types.INT));
          job.window().fence(false);
          assertRefused(
              RMA_RANGE, "bytes 12 to 20, but its window holds 16", () -> job.put(next, 3, 1, 2));
          assertRefused(RMA_RANGE, "bytes 16 to 20", () -> job.get(next, 4, 1));
          assertRefused(RMA_RANGE, "2^63", () -> job.put(next, Long.MAX_VALUE / 2, 1));
          assertRefused(
              RMA_RANGE, "bytes -4 to 4", () -> job.accessor().put(ints(1, 2), backwards, false));
          assertRefused(DISP, "-1 is negative", () -> job.put(next, -1, 1));
          assertRefused(RANK, "rank 2 is not in the window", () -> job.put(2, 0, 1));
          job.put(next, 3, 9);
          job.window().fence(true);

          assertThat(job.memory()).containsExactly(0, 0, 0, 9);
        });
  }

  @Test
  void mismatchedDataAreRefused() {
    WindowJob.run(
        1,
        4,
        job -> {
          Accessor to = job.accessor();
          Target one = intsAt(0, 0, 1);
          Target aFloat = new Target(0, 0, 1, Types.FLOAT);
          Target derived = new Target(0, 0, 1, Types.contiguous(1, Types.INT));
          TypedItems floats = new TypedItems(new float[1], 0, 1, Types.FLOAT);
          job.window().fence(false);
          assertRefused(TRUNCATE, "origin has 8 bytes", () -> to.put(ints(1, 2), one, false));
          assertRefused(TRUNCATE, "target has 4 bytes", () -> to.get(ints(), one, false));
          assertRefused(
              TRUNCATE,
              "result takes only 0",
              () -> to.getAccumulate(ints(1), ints(), one, SUM, false));
          assertRefused(TYPE, "made of FLOAT", () -> to.accumulate(floats, one, SUM, false));
          assertRefused(OP, "NO_OP", () -> to.accumulate(ints(1), one, NO_OP, false));
          assertRefused(OP, "BAND", () -> to.accumulate(floats, aFloat, BAND, false));
          assertRefused(
              TYPE, "only integers", () -> to.compareAndSwap(floats, floats, floats, aFloat));
          assertRefused(TYPE, "predefined", () -> to.fetchAndOp(ints(1), ints(0), derived, SUM));
        });
  }

  @Test
  void callsOutsideTheirEpochsAreRefused() {
    WindowJob.run(
        2,
        1,
        job -> {
          Window window = job.window();
          assertRefused(RMA_SYNC, "no epoch is open", () -> job.put(0, 0, 1));
          assertRefused(RMA_SYNC, "it is not locked", () -> window.unlock(0));
          assertRefused(RMA_SYNC, "it is not locked", () -> window.flush(0, true));
          assertRefused(RMA_SYNC, "no rank is locked", () -> window.flushAll(true));
          assertRefused(RMA_SYNC, "lockAll has not", window::unlockAll);
          assertRefused(RMA_SYNC, "start has not", window::complete);
          assertRefused(RMA_SYNC, "post has not", window::awaitExposure);
          assertRefused(RMA_SYNC, "post has not", window::testExposure);

          window.fence(false);
          job.put(job.next(), 0, 1);
          assertRefused(RMA_SYNC, "next fence", () -> window.lock(0, false, false));
          window.fence(true);
          assertRefused(RMA_SYNC, "no epoch is open", () -> job.get(0, 0, 1));

          window.lock(0, false, false);
          assertRefused(RMA_SYNC, "rank 1: it is not locked", () -> job.put(1, 0, 1));
          assertRefused(RMA_SYNC, "locked it already", () -> window.lock(0, true, false));
          assertRefused(RMA_SYNC, "still held", () -> window.lockAll(false));
          assertRefused(RMA_SYNC, "still held", () -> window.fence(false));
          assertRefused(RMA_SYNC, "still held", window::free);
          window.unlock(0);

          window.lockAll(false);
          assertRefused(RMA_SYNC, "lockAll began", () -> window.unlock(0));
          assertRefused(RMA_SYNC, "lockAll began", () -> window.start(new int[0]));
          window.unlockAll();

          window.post(new int[0]);
          assertRefused(RMA_SYNC, "post began", () -> window.post(new int[0]));
          assertRefused(RMA_SYNC, "post began", window::free);
          window.awaitExposure();

          window.start(new int[] {job.rank()});
          assertRefused(RMA_SYNC, "not in the group", () -> job.put(job.next(), 0, 1));
          assertRefused(RMA_SYNC, "has not posted", () -> job.put(job.rank(), 0, 1));
          assertRefused(RMA_SYNC, "has not posted", window::complete);
          window.post(new int[] {job.rank()});
          window.complete();
          window.awaitExposure();

          assertRefused(RMA_FLAVOR, "only a dynamic", () -> window.attach(0, new int[1], 0, 4));
        });
  }

  @Test
  void oneRanksBadArgumentsFailTheCreationOnAll() {
    LocalJob.run(
        2,
        engine -> {
          SharingGroup members = WindowJob.membersOf(engine);
          int[] memory = new int[1];
          int rank = members.rank();
          assertRefused(
              SIZE, "rank 1", () -> new Window(members, Flavor.CREATED, memory, -rank, 4, false));
          assertRefused(
              DISP, "rank 0", () -> new Window(members, Flavor.CREATED, memory, 4, rank, false));

          Window window = new Window(members, Flavor.CREATED, memory, 4, 4, rank == 1);
          assertRefused(RMA_SYNC, "no_locks", () -> window.lock(1, false, false));
          assertRefused(RMA_SYNC, "no_locks", () -> window.lockAll(false));
          window.free();
        });
  }

  @Test
  void aDynamicWindowReachesOnlyWhatIsAttached() {
    LocalJob.run(
        2,
        engine -> {
          SharingGroup members = WindowJob.membersOf(engine);
          Window window = new Window(members, Flavor.DYNAMIC, new byte[0], 0, 1, false);
          WindowJob job = new WindowJob(members, window, new int[2]);
          int[] other = new int[1];
          window.attach(1000, job.memory(), 0, 8);
          window.attach(1008, other, 0, 4);
          assertRefused(RMA_ATTACH, "overlaps", () -> window.attach(996, new int[2], 0, 8));
          assertRefused(RMA_ATTACH, "no memory", () -> window.detach(4));

          window.fence(false);
          job.put(job.next(), 1004, 5);
          job.put(job.next(), 1008, 6);
          assertRefused(RMA_RANGE, "1004 to 1012", () -> job.put(job.next(), 1004, 1, 2));
          window.fence(false);
          assertThat(job.memory()).containsExactly(0, 5);
          assertThat(other).containsExactly(6);

          // These wait in their batch until the memory has gone.
          job.accessor().getAccumulate(ints(1), ints(0), intsAt(job.next(), 1008, 1), SUM, false);
          members.barrier();
          window.detach(1008);
          members.barrier();
          assertRefused(RMA_RANGE, "was detached while rank", () -> window.fence(false));
          assertRefused(RMA_RANGE, "no attached region", () -> job.get(job.next(), 1008, 1));
          window.free();
          assertThat(other).containsExactly(6);
        });
  }
}
