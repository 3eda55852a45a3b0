package org.hawser.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.api.Checks.NEXT;
import static org.hawser.system.api.Checks.PREVIOUS;
import static org.hawser.system.api.Checks.RANK;
import static org.hawser.system.api.Checks.SIZE;
import static org.hawser.system.api.Checks.WORLD;
import static org.hawser.system.api.Checks.ints;

import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;

/** Groups, and making and comparing communicators. */
public final class CommunicatorChecks {
  private CommunicatorChecks() {}

  public static void groupsCombineAsOrderedSets() {
    Group all = WORLD.getGroup();
    Group reversed = all.rangeIncl(new int[][] {{SIZE - 1, 0, -1}});
    Group first = all.incl(new int[] {0});
    assertThat(reversed.getRank()).isEqualTo(SIZE - 1 - RANK);
    assertThat(Group.compare(all, reversed)).isEqualTo(MPI.SIMILAR);
    assertThat(Group.compare(all, Group.union(first, all.excl(new int[] {0}))))
        .isEqualTo(MPI.IDENT);
    assertThat(Group.compare(Group.difference(first, all), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
    assertThat(Group.compare(Group.intersection(reversed, first), all)).isEqualTo(MPI.UNEQUAL);
    assertThat(Group.translateRanks(all, new int[] {0, 1, MPI.PROC_NULL}, first))
        .containsExactly(0, MPI.UNDEFINED, MPI.PROC_NULL);
  }

  public static void aDuplicateHasItsOwnTrafficAndTheSameAttributes() {
    int key = Comm.createKeyval();
    WORLD.setAttr(key, "kept");
    Intracomm copy = WORLD.iDup();
    copy.getRequest().waitFor();
    WORLD.deleteAttr(key);
    Comm.freeKeyval(key);
    assertThat(copy.getAttr(key)).isEqualTo("kept");
    assertThat(copy.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
    assertThat(Comm.compare(copy, WORLD)).isEqualTo(MPI.CONGRUENT);
    int[] value = new int[1];
    WORLD.send(new int[] {1}, 1, MPI.INT, NEXT, 0);
    copy.send(new int[] {2}, 1, MPI.INT, NEXT, 0);
    copy.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
    assertThat(value[0]).isEqualTo(2);
    WORLD.recv(value, 1, MPI.INT, PREVIOUS, 0);
    copy.disconnect();
    assertThat(copy.isNull()).isTrue();
  }

  public static void hintsAreCopiedInAndOut() {
    Info info = new Info();
    info.set("b", "1");
    info.set("a", "2");
    Comm copy = WORLD.dupWithInfo(info);
    info.delete("b");
    assertThat(copy.getInfo().getKey(0) + copy.getInfo().get("a") + info.size()).isEqualTo("b21");
    assertThat(copy.dup().getInfo().get("a")).isEqualTo("2");
    assertThat(copy.dupWithInfo(info).getInfo().get("b")).isNull();
    assertThat(copy.getName() + WORLD.getName()).isEqualTo("MPI_COMM_WORLD");
  }

  public static void aSplitOrdersByKeyAndLeavesOutTheUndefined() {
    Intracomm part = WORLD.split(RANK == 0 ? MPI.UNDEFINED : RANK % 2, -RANK);
    assertThat(part.isNull()).isEqualTo(RANK == 0);
    if (RANK > 0) {
      assertThat(worldRanks(part))
          .isEqualTo(
              IntStream.iterate(SIZE - 1, r -> r > 0, r -> r - 1)
                  .filter(r -> r % 2 == RANK % 2)
                  .toArray());
    }
  }

  public static void ranksOfAHostShareMemoryUnlessTheJobHasReplicas() {
    boolean hasReplicas = MPI.queryThread() < MPI.THREAD_MULTIPLE;
    Intracomm sharers = WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
    Intracomm host = WORLD.split(MPI.getProcessorName().hashCode() >>> 1, 0);
    assertThat(Comm.compare(sharers, hasReplicas ? MPI.COMM_SELF : host)).isEqualTo(MPI.CONGRUENT);
    new Win(1, 1, MPI.INFO_NULL, sharers, MPI.newIntBuffer(1), Win.FLAVOR_SHARED).free();
    assertThat(WORLD.splitType(MPI.UNDEFINED, 0, MPI.INFO_NULL).isNull()).isTrue();
  }

  public static void onlyMembersCreateAGroupsCommunicator() {
    Group pair = WORLD.getGroup().incl(new int[] {1, 0});
    assertThat(WORLD.create(pair).isNull()).isEqualTo(RANK > 1);
    if (RANK <= 1) {
      Intracomm first = WORLD.createGroup(pair, 7);
      Intracomm second = WORLD.createGroup(pair, 7);
      first.send(new int[0], 0, MPI.INT, RANK, 0);
      assertThat(worldRanks(second)).containsExactly(1, 0);
      assertThat(second.iProbe(MPI.ANY_SOURCE, 0)).isNull();
      first.recv(new int[0], 0, MPI.INT, RANK, 0);
    }
    assertThat(worldRanks(WORLD.dup())).isEqualTo(ints(SIZE, i -> i));
  }

  public static void anIntercommunicatorAddressesTheOtherGroup() {
    boolean isAlone = RANK == 0;
    Intracomm side = WORLD.split(isAlone ? 0 : 1, 0);
    Intercomm inter = WORLD.createIntercomm(side, 0, isAlone ? 1 : 0, 3).dup();
    assertThat(inter.getRemoteSize()).isEqualTo(isAlone ? SIZE - 1 : 1);
    assertThat(worldRanks(inter)).isEqualTo(isAlone ? ints(SIZE - 1, i -> i + 1) : new int[] {0});
    int[] value = {RANK + 10};
    inter.bcast(value, 1, MPI.INT, isAlone ? 0 : RANK == 1 ? MPI.ROOT : MPI.PROC_NULL);
    assertThat(value[0]).isEqualTo(isAlone ? 11 : RANK + 10);
    inter.reduce(
        isAlone ? null : new int[] {1}, value, 1, MPI.INT, MPI.SUM, isAlone ? MPI.ROOT : 0);
    assertThat(value[0]).isEqualTo(isAlone ? SIZE - 1 : RANK + 10);
    if (isAlone) {
      inter.send(value, 1, MPI.INT, SIZE - 2, 0);
    } else if (RANK == SIZE - 1) {
      assertThat(inter.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0).getSource()).isZero();
    }
    assertThat(worldRanks(inter.merge(isAlone))).isEqualTo(ints(SIZE, i -> (i + 1) % SIZE));
    assertThat(worldRanks(inter.merge(true))).isEqualTo(ints(SIZE, i -> i));
  }

  private static int[] worldRanks(Comm comm) {
    int[] ranks = new int[comm instanceof Intercomm inter ? inter.getRemoteSize() : comm.getSize()];
    comm.allGather(new int[] {RANK}, 1, MPI.INT, ranks, 1, MPI.INT);
    return ranks;
  }
}
