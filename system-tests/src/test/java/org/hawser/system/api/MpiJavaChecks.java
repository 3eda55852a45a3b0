package org.hawser.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.api.Checks.NEXT;
import static org.hawser.system.api.Checks.PREVIOUS;
import static org.hawser.system.api.Checks.RANK;
import static org.hawser.system.api.Checks.SIZE;
import static org.hawser.system.api.Checks.WORLD;
import static org.hawser.system.api.Checks.assertFails;
import static org.hawser.system.api.Checks.ints;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.stream.IntStream;
import mpi.Cartcomm;
import mpi.Datatype;
import mpi.Graphcomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.Status;
import mpi.User_function;
import mpjbuf.BufferFactory;
import org.hawser.CTypes;

/** The mpiJava dialect: offsets, objects, and where it differs from the other. */
public final class MpiJavaChecks {
  private static final int[] ONES = ints(SIZE, _ -> 1);
  private static final int[] BACKWARDS = ints(SIZE, i -> SIZE - 1 - i);

  private MpiJavaChecks() {}

  private record Note(String text) implements Serializable {}

  public static void offsetsCountArrayElements() {
    int[] received = new int[5];
    Datatype spread = Datatype.Hvector(2, 1, 3, MPI.INT);
    WORLD.Isend(ints(8, i -> i), 2, 1, spread, NEXT, 6);
    Status status = WORLD.Recv(received, 3, 2, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
    assertThat(received).containsExactly(0, 0, 0, 2, 5);
    assertThat(new int[] {status.source, status.tag, status.Get_count(MPI.INT)})
        .containsExactly(PREVIOUS, 6, 2);
    assertThat(status.count).isEqualTo(2);

    Request receive = WORLD.Irecv(new int[8], 0, 2, spread, PREVIOUS, 7);
    Status exchanged =
        WORLD.Sendrecv(new int[3], 0, 3, MPI.INT, NEXT, 8, new int[5], 0, 5, MPI.INT, PREVIOUS, 8);
    WORLD.Send(new int[2], 0, 2, MPI.INT, NEXT, 7);
    Status late = Request.Waitall(new Request[] {receive})[0];
    assertThat(new int[] {exchanged.count, late.count, late.numEls}).containsExactly(3, 1, 2);
    Datatype padded =
        Datatype.Struct(
            new int[] {1, 2, 1}, new int[] {-1, 1, 5}, new Datatype[] {MPI.LB, MPI.DOUBLE, MPI.UB});
    assertThat(
            new int[] {padded.Lb(), padded.Ub(), padded.Extent(), padded.Size(), MPI.INT2.Extent()})
        .containsExactly(-1, 5, 6, 2, 2);
  }

  public static void nothingMayLieBeyondItsArray() {
    Datatype spread = Datatype.Hvector(2, 1, 3, MPI.INT);
    for (Datatype type : new Datatype[] {MPI.INT, spread, MPI.OBJECT}) {
      Object array = type.equals(MPI.OBJECT) ? new Object[5] : new int[5];
      Request[] sends = {
        WORLD.Isend(array, 6, 0, type, NEXT, 0),
        WORLD.Issend(array, 6, 0, type, NEXT, 0),
        WORLD.Ibsend(array, 6, 0, type, NEXT, 0)
      };
      for (int i = 0; i < sends.length; i++) {
        assertThat(WORLD.Recv(array, 7, 0, type, PREVIOUS, 0).Get_count(type)).isZero();
      }
      Request.Waitall(sends);
      WORLD.Send(array, 6, 0, type, RANK, 0);
      WORLD.Recv(array, 7, 0, type, RANK, 0);
      WORLD.Sendrecv_replace(array, 6, 0, type, NEXT, 0, PREVIOUS, 0);
      WORLD.Bcast(array, 6, 0, type, 0);
      WORLD.Allgather(array, 6, 0, type, array, 7, 0, type);
      WORLD.Alltoall(array, 6, 0, type, array, 7, 0, type);
      WORLD.Scatterv(array, 6, new int[SIZE], BACKWARDS, type, array, 7, 0, type, 0);
    }
    WORLD.Allreduce(new int[5], 6, new int[5], 7, 0, MPI.INT, MPI.SUM);
  }

  public static void bytesAreSignedHereAndUnsignedInOpenMpisDialect() {
    byte own = (byte) (RANK == 1 ? -1 : 1);
    byte[] result = new byte[2];
    WORLD.Allreduce(new byte[] {own}, 0, result, 0, 1, MPI.BYTE, MPI.MAX);
    WORLD.Allreduce(new byte[] {own}, 0, result, 1, 1, MPI.BYTE, MPI.MIN);
    assertThat(result).containsExactly(1, -1);
    for (Datatype element : new Datatype[] {MPI.BYTE, CTypes.SIGNED_CHAR}) {
      int highest = element.equals(MPI.BYTE) ? -1 : 1;
      Datatype two = Datatype.createContiguous(2, element.dup());
      two.commit();
      WORLD.allReduce(new byte[] {own, own}, result, 1, two, MPI.MAX);
      assertThat(result).containsExactly(highest, highest);
      WORLD.allReduce(new byte[] {own, own}, result, 2, element, MPI.MIN);
      assertThat(result).containsExactly(-highest, -highest);
      Intracomm.reduceLocal(new byte[] {-1, 1}, result, 2, element, MPI.MAX);
      assertThat(result).contains(highest);
    }
  }

  public static void aReductionWithOffsetsTouchesOnlyTheRootsResult() {
    int[] result = {-1, -1};
    WORLD.Reduce(new int[] {100, 1}, 1, result, RANK == 0 ? 1 : 99, 1, MPI.INT, MPI.SUM, 0);
    assertThat(result).containsExactly(-1, RANK == 0 ? SIZE : -1);
    double[] both = {RANK == 1 ? 5 : 0, RANK};
    WORLD.Allreduce(both, 0, both, 0, 1, MPI.DOUBLE2, MPI.MAXLOC);
    assertThat(both).containsExactly(5, 1);
  }

  public static void oneArrayServesAsBothBuffersOfAScatterAndAGather() {
    int block = 20_000;
    int root = SIZE - 1;
    int[] data = ints(SIZE * block, i -> RANK == root ? i / block : -1);
    WORLD.Scatter(data, 0, block, MPI.INT, data, 0, block, MPI.INT, root);
    assertThat(data[block - 1]).isEqualTo(RANK);
    WORLD.Gather(data, 0, block, MPI.INT, data, 0, block, MPI.INT, root);
    if (RANK == root) {
      assertThat(ints(SIZE, i -> data[i * block])).isEqualTo(ints(SIZE, i -> i));
    }
  }

  public static void oneArrayServesAsBothBuffersOfASendrecv() {
    int[] data = ints(200_000, _ -> RANK);
    int next = (RANK + 1) % SIZE;
    int previous = (RANK + SIZE - 1) % SIZE;
    WORLD.Sendrecv(
        data, 0, data.length, MPI.INT, next, 0, data, 0, data.length, MPI.INT, previous, 0);
    assertThat(data).isEqualTo(ints(data.length, _ -> previous));
  }

  public static void displacementsOfTheVFormsAreAddedToTheOffset() {
    int[] all = new int[2 * SIZE + 1];
    WORLD.Allgatherv(
        new int[] {RANK, RANK}, 0, 1, MPI.INT2, all, 1, ONES, ints(SIZE, i -> 2 * i), MPI.INT2);
    assertThat(all).isEqualTo(ints(all.length, i -> (i - 1) / 2));
  }

  public static void objectsAreSerializedWhenTheSendStarts() {
    Object[] sent = {new Note("from " + RANK), "skipped", null};
    Request send = WORLD.Isend(sent, 0, 1, Datatype.Vector(2, 1, 2, MPI.OBJECT), NEXT, 0);
    sent[0] = "changed";
    assertThat(WORLD.Probe(PREVIOUS, 0).Get_count(MPI.OBJECT)).isEqualTo(2);
    Object[] received = {"a", "b", "c", "d"};
    Request receive = WORLD.Irecv(received, 1, 3, MPI.OBJECT, PREVIOUS, 0);
    assertThat(Request.Waitall(new Request[] {send, receive})[1].Get_count(MPI.OBJECT))
        .isEqualTo(2);
    assertThat(received).containsExactly("a", new Note("from " + PREVIOUS), null, "d");
    assertThat(receive.Wait()).isSameAs(MPI.EMPTY_STATUS);
  }

  public static void rowsOfAMatrixAreScatteredAndGathered() {
    int[][] matrix =
        RANK == 0
            ? IntStream.range(0, SIZE).mapToObj(i -> new int[] {i}).toArray(int[][]::new)
            : null;
    int[][] row = new int[1][];
    WORLD.Scatterv(matrix, 0, ONES, BACKWARDS, MPI.OBJECT, row, 0, 1, MPI.OBJECT, 0);
    assertThat(row[0]).containsExactly(BACKWARDS[RANK]);
    WORLD.Gather(row, 0, 1, MPI.OBJECT, matrix, 0, 1, MPI.OBJECT, 0);
    int[][] shared = RANK == 0 ? matrix : new int[SIZE][];
    WORLD.Bcast(shared, 0, SIZE, MPI.OBJECT, 0);
    assertThat(ints(SIZE, i -> shared[i][0])).isEqualTo(BACKWARDS);
    int[][] exchanged = new int[SIZE][];
    WORLD.Alltoall(shared, 0, 1, MPI.OBJECT, exchanged, 0, 1, MPI.OBJECT);
    assertThat(ints(SIZE, i -> exchanged[i][0])).containsOnly(BACKWARDS[RANK]);
    exchanged[RANK] = new int[] {RANK};
    WORLD.iAllGather(exchanged, 1, MPI.OBJECT).waitFor();
    assertThat(ints(SIZE, i -> exchanged[i][0])).isEqualTo(ints(SIZE, i -> i));
  }

  public static void objectsAreReducedInTheOrderOfRanks() {
    Op concatenation =
        new Op(
            new User_function() {
              @Override
              public void Call(
                  Object in, int inAt, Object inOut, int at, int count, Datatype type) {
                for (int i = 0; i < count; i++) {
                  ((String[]) inOut)[at + i] =
                      ((String[]) in)[inAt + i] + ((String[]) inOut)[at + i];
                }
              }
            },
            false);
    String digits = "0123456789";
    String[] own = Collections.nCopies(SIZE, String.valueOf(RANK)).toArray(String[]::new);
    String[] result = new String[3];
    WORLD.Allreduce(own, 0, result, 0, 1, MPI.OBJECT, concatenation);
    WORLD.Scan(own, 0, result, 1, 1, MPI.OBJECT, concatenation);
    WORLD.Reduce_scatter(own, 0, result, 2, ONES, MPI.OBJECT, concatenation);
    assertThat(result)
        .containsExactly(
            digits.substring(0, SIZE), digits.substring(0, RANK + 1), digits.substring(0, SIZE));
  }

  public static void objectsArePackedAndSentBuffered() {
    MPI.Buffer_attach(ByteBuffer.allocate(10));
    MPI.Buffer_attach(new mpjbuf.Buffer(1000));
    mpjbuf.Buffer packed = new mpjbuf.Buffer(BufferFactory.create(500), MPI.SEND_OVERHEAD, 500);
    int end = WORLD.Pack(new String[] {"x", "y"}, 1, 1, MPI.OBJECT, packed, 0);
    end = WORLD.Pack(new int[] {RANK}, 0, 1, MPI.INT, packed, end);
    WORLD.Bsend(packed, 0, end, MPI.PACKED, NEXT, 0);
    WORLD.Recv(packed, 0, 500, MPI.PACKED, PREVIOUS, 0);
    MPI.Buffer_detach();
    String[] text = new String[1];
    int[] number = new int[1];
    WORLD.Unpack(packed, WORLD.Unpack(packed, 0, text, 0, 1, MPI.OBJECT), number, 0, 1, MPI.INT);
    assertThat(text[0] + number[0]).isEqualTo("y" + PREVIOUS);
  }

  public static void aRankThatIsLeftOutGetsNull() {
    assertThat(WORLD.Split(MPI.UNDEFINED, 0)).isNull();
    assertThat(WORLD.Create(MPI.GROUP_EMPTY)).isNull();
    Cartcomm pair = WORLD.Create_cart(new int[] {2}, new boolean[] {true}, false);
    Graphcomm edge = WORLD.Create_graph(new int[] {1, 2}, new int[] {1, 0}, false);
    assertThat(pair == null).isEqualTo(edge == null).isEqualTo(RANK > 1);
    if (RANK <= 1) {
      assertThat(pair.clone().Sub(new boolean[] {true}).Shift(0, 1).rank_dest).isEqualTo(1 - RANK);
      assertThat(edge.Neighbours(RANK)).containsExactly(1 - RANK);
    }
  }

  public static void errorsAreThrownWhateverTheHandler() {
    Intracomm fatal = WORLD.dup();
    fatal.setErrhandler(MPI.ERRORS_ARE_FATAL);
    assertFails(
        MPI.ERR_RANK,
        "Comm.Send: the destination 99",
        () -> fatal.Send(new int[1], 0, 1, MPI.INT, 99, 0));
    assertFails(MPI.ERR_ROOT, "Intracomm.Bcast", () -> fatal.Bcast(new int[1], 0, 1, MPI.INT, 99));
    Cartcomm line = fatal.Create_cart(new int[] {SIZE}, new boolean[1], false);
    assertFails(MPI.ERR_RANK, "Cartcomm.Coords", () -> line.Coords(99));
    Request barrier = fatal.iBarrier();
    assertFails(MPI.ERR_REQUEST, "Request.Cancel", barrier::Cancel);
    barrier.Wait();

    WORLD.setErrhandler(MPI.ERRORS_ARE_FATAL);
    assertFails(MPI.ERR_OTHER, "MPI.initThread", () -> MPI.initThread(0, 0, null));
    WORLD.setErrhandler(MPI.ERRORS_RETURN);
  }
}
