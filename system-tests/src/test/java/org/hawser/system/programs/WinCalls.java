package org.hawser.system.programs;

import static org.hawser.system.programs.Checks.refused;
import static org.hawser.system.programs.Checks.same;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import mpi.Datatype;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.Request;
import mpi.Win;

/**
 * Two ranks make every call of {@link Win}. The argument is {@code plain} or {@code replicated}, or
 * {@code fatal} for one wrong access under the default error handler.
 */
public final class WinCalls {
  private final int rank = MPI.COMM_WORLD.getRank();
  private final int other = 1 - rank;
  private final int[] memory = new int[6];
  private final Win win = new Win(IntBuffer.wrap(memory), 6, 2, MPI.INFO_NULL, MPI.COMM_WORLD);

  private WinCalls() {}

  public static void main(String[] args) {
    MPI.Init(args);
    WinCalls calls = new WinCalls();
    if (args[0].equals("fatal") && calls.rank == 1) {
      calls.win.lockAll(0);
      calls.win.put(ints(1), 1, MPI.INT, 0, 3, 1, MPI.INT);
    }
    MPI.COMM_WORLD.barrier();
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    calls.activeEpochs();
    calls.passiveEpochs();
    calls.properties();
    calls.unsignedBytes();
    calls.wrongCalls();
    calls.allocated(Win.FLAVOR_PRIVATE);
    if (args[0].equals("replicated")) {
      refused(MPI.ERR_UNSUPPORTED_OPERATION, "replicas", () -> calls.allocated(Win.FLAVOR_SHARED));
    } else if (!args[0].equals("apart")) {
      calls.allocated(Win.FLAVOR_SHARED);
    }
    calls.dynamic();
    System.out.println("passed");
    MPI.Finalize();
  }

  private void activeEpochs() {
    Datatype everyOther = Datatype.createVector(2, 1, 2, MPI.INT);
    everyOther.commit();
    win.fence(MPI.MODE_NOPRECEDE);
    win.put(ints(7, 8), 2, MPI.INT, other, 1, 1, everyOther);
    win.put(ints(1), 1, MPI.INT, MPI.PROC_NULL, 99, 1, MPI.INT);
    everyOther.free();
    win.fence(MPI.MODE_NOSUCCEED);
    same(memory, new int[] {0, 0, 7, 0, 8, 0});

    Group peer = win.getGroup().incl(new int[] {other});
    for (boolean polls : new boolean[] {false, true}) {
      win.post(peer, 0);
      win.start(peer, 0);
      win.accumulate(ints(2), 1, MPI.INT, other, 1, 1, MPI.INT, MPI.PROD);
      win.complete();
      if (!polls) {
        win.waitFor();
      }
      while (polls && !win.test()) {
        Thread.onSpinWait();
      }
    }
    same(memory[2], 28);
    MPI.COMM_WORLD.barrier();
  }

  private void passiveEpochs() {
    IntBuffer[] seen = {ints(0), ints(0), ints(0), ints(0), ints(0), ints(0)};
    win.lock(MPI.LOCK_EXCLUSIVE, other, 0);
    win.rPut(ints(1), 1, MPI.INT, other, 0, 1, MPI.INT).waitFor();
    win.flush(other);
    win.get(seen[0], 1, MPI.INT, other, 0, 1, MPI.INT);
    win.flushLocal(other);
    win.fetchAndOp(ints(1), seen[1], MPI.INT, other, 0, MPI.SUM);
    win.compareAndSwap(ints(5), ints(2), seen[2], MPI.INT, other, 0);
    win.unlock(other);
    MPI.COMM_WORLD.barrier();

    win.lockAll(MPI.MODE_NOCHECK);
    win.getAccumulate(null, 0, null, seen[3], 1, MPI.INT, other, 0, 1, MPI.INT, MPI.NO_OP);
    win.flushLocalAll();
    Request.waitAll(
        new Request[] {
          win.rAccumulate(ints(1), 1, MPI.INT, other, 0, 1, MPI.INT, MPI.SUM),
          win.rGetAccumulate(
              ints(9), 1, MPI.INT, seen[4], 1, MPI.INT, other, 0, 1, MPI.INT, MPI.REPLACE)
        });
    win.flushAll();
    win.rGet(seen[5], 1, MPI.INT, other, 0, 1, MPI.INT).waitFor();
    while (memory[0] != 9) {
      win.sync();
    }
    win.unlockAll();
    int[] expected = {1, 1, 2, 5, 6, 9};
    for (int i = 0; i < expected.length; i++) {
      same(seen[i].get(0), expected[i]);
    }
  }

  private void properties() {
    same(win.getAttr(MPI.WIN_SIZE), 24);
    same(win.getAttr(MPI.WIN_DISP_UNIT), 8);
    same(win.getAttr(MPI.WIN_BASE), 0L);
    int keyval = Win.createKeyval();
    win.setAttr(keyval, "value");
    same(win.getAttr(keyval), "value");
    win.deleteAttr(keyval);
    same(win.getAttr(keyval), null);
    Win.freeKeyval(keyval);

    win.setName("halo");
    same(win.getName(), "halo");
    Info info = new Info();
    info.set("same_size", "true");
    win.setInfo(info);
    same(win.getInfo().get("same_size"), "true");
    same(win.getErrhandler(), MPI.ERRORS_ARE_FATAL);
    win.setErrhandler(MPI.ERRORS_RETURN);
    win.callErrhandler(MPI.ERR_OTHER);
    refused(MPI.ERR_KEYVAL, "Win.setAttr", () -> win.setAttr(keyval, "freed"));
  }

  private void wrongCalls() {
    Datatype uncommitted = Datatype.createContiguous(1, MPI.INT);
    refused(MPI.ERR_LOCKTYPE, "lock type is 0", () -> win.lock(0, 0, 0));
    refused(MPI.ERR_ASSERT, "Win.fence", () -> win.fence(MPI.MODE_NOCHECK));
    win.fence(0);
    refused(MPI.ERR_BUFFER, "Win.put", () -> win.put(ints(1), 2, MPI.INT, 0, 0, 2, MPI.INT));
    refused(
        MPI.ERR_BUFFER,
        "read-only",
        () -> win.get(ints(1).asReadOnlyBuffer(), 1, MPI.INT, 0, 0, 1, MPI.INT));
    refused(MPI.ERR_TYPE, "commit", () -> win.put(ints(1), 1, MPI.INT, 0, 0, 1, uncommitted));
    win.free();
    refused(MPI.ERR_WIN, "freed", () -> win.fence(0));
    refused(MPI.ERR_RMA_FLAVOR, "flavor is 7", () -> allocated(7));
    refused(
        MPI.ERR_SIZE,
        "cannot be the window",
        () -> new Win(2, 1, MPI.INFO_NULL, MPI.COMM_WORLD, ints(0), Win.FLAVOR_PRIVATE));

    Win own = new Win(ints(0), 100, 1, MPI.INFO_NULL, MPI.COMM_SELF);
    own.setErrhandler(MPI.ERRORS_RETURN);
    refused(MPI.ERR_GROUP, "not in the window", () -> own.post(MPI.COMM_WORLD.getGroup(), 0));
    own.fence(0);
    refused(
        MPI.ERR_RMA_RANGE, "holds 4 bytes", () -> own.put(ints(1), 1, MPI.INT, 0, 1, 1, MPI.INT));
    own.free();
  }

  /** Rank 0 gives a buffer with room, and rank 1 an empty one. */
  private void allocated(int flavor) {
    IntBuffer base = MPI.newIntBuffer(rank == 0 ? 2 : 0);
    IntBuffer back = ints(0);
    Win allocated = new Win(2, 1, MPI.INFO_NULL, MPI.COMM_WORLD, base, flavor);
    allocated.fence(0);
    allocated.put(ints(10 + rank), 1, MPI.INT, other, 1, 1, MPI.INT);
    allocated.fence(0);
    allocated.get(back, 1, MPI.INT, 1, 1, 1, MPI.INT);
    allocated.free();
    same(rank == 0 ? base.get(1) : back.get(0), 10 + other);
  }

  private void unsignedBytes() {
    byte[] bytes = {1, -1};
    Win small = new Win(ByteBuffer.wrap(bytes), 2, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
    ByteBuffer operand = ByteBuffer.wrap(new byte[] {-2, 2});
    small.fence(0);
    small.accumulate(operand, 2, MPI.BYTE, other, 0, 2, MPI.BYTE, MPI.MAX);
    small.fence(0);
    small.free();
    same(bytes, new byte[] {-2, -1});
  }

  private void dynamic() {
    IntBuffer first = ints(0, 0);
    IntBuffer second = ints(0);
    Win dynamic = new Win(MPI.INFO_NULL, MPI.COMM_WORLD);
    dynamic.setErrhandler(MPI.ERRORS_RETURN);
    dynamic.attach(first, 2);
    dynamic.attach(second, 1);
    refused(MPI.ERR_RMA_ATTACH, "already", () -> dynamic.attach(second, 1));
    refused(MPI.ERR_SIZE, "holds 1", () -> dynamic.attach(ints(0), 2));
    dynamic.detach(first);
    refused(MPI.ERR_RMA_ATTACH, "not attached", () -> dynamic.detach(first));
    dynamic.fence(0);
    dynamic.put(ints(3), 1, MPI.INT, other, 8, 1, MPI.INT);
    refused(
        MPI.ERR_RMA_RANGE,
        "no attached",
        () -> dynamic.put(ints(3), 1, MPI.INT, other, 0, 1, MPI.INT));
    dynamic.free();
    same(second.get(0), 3);
  }

  private static IntBuffer ints(int... values) {
    return IntBuffer.wrap(values);
  }
}
