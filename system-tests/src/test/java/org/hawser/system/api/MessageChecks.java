package org.hawser.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.api.Checks.NEXT;
import static org.hawser.system.api.Checks.PREVIOUS;
import static org.hawser.system.api.Checks.RANK;
import static org.hawser.system.api.Checks.SIZE;
import static org.hawser.system.api.Checks.WORLD;
import static org.hawser.system.api.Checks.assertFails;
import static org.hawser.system.api.Checks.ints;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Request;
import mpi.Status;
import org.hawser.CTypes;

/** Blocking point-to-point calls, probes, and the kinds of buffer. */
public final class MessageChecks {
  private MessageChecks() {}

  public static void arraysOfEveryPrimitiveArrive() {
    Object[] arrays = {
      new byte[] {1, -2}, new boolean[] {true, false}, new char[] {'a', 'z'}, new short[] {3, -4},
      new int[] {5, -6}, new long[] {1L << 40, -8}, new float[] {0.5f, -1}, new double[] {0.1, -2}
    };
    Datatype[] types = {
      MPI.BYTE, MPI.BOOLEAN, MPI.CHAR, MPI.SHORT, MPI.INT, MPI.LONG, MPI.FLOAT, MPI.DOUBLE
    };
    for (int i = 0; i < types.length; i++) {
      Object received = Array.newInstance(arrays[i].getClass().getComponentType(), 2);
      WORLD.send(arrays[i], 2, types[i], NEXT, i);
      Status status = WORLD.recv(received, 2, types[i], PREVIOUS, MPI.ANY_TAG);
      assertThat(received).isEqualTo(arrays[i]);
      assertThat(status.getCount(types[i])).isEqualTo(2);
      assertThat(status.getTag()).isEqualTo(i);
      assertThat(status.getSource()).isEqualTo(PREVIOUS);
    }
  }

  public static void buffersIgnoreTheirPositionAndLimit() {
    DoubleBuffer direct = MPI.newDoubleBuffer(3).put(1).put(2).put(3);
    DoubleBuffer heap = DoubleBuffer.allocate(3).limit(0);
    WORLD.sendRecv(direct, 3, MPI.DOUBLE, NEXT, 0, heap, 3, MPI.DOUBLE, PREVIOUS, 0);
    assertThat(heap.array()).containsExactly(1, 2, 3);
    assertThat(direct.position()).isEqualTo(3);
    assertThat(heap.limit()).isZero();
  }

  public static void slicesStartAtTheirOffset() {
    int[] received = new int[4];
    IntBuffer sent = MPI.newIntBuffer(3).put(7).put(8).put(9);
    WORLD.send(MPI.slice(sent, 1).asReadOnlyBuffer(), 2, MPI.INT, NEXT, 0);
    WORLD.recv(MPI.slice(received, 2), 2, MPI.INT, PREVIOUS, 0);
    assertThat(received).containsExactly(0, 0, 8, 9);
  }

  public static void segmentsAndBytesHoldAnyType() {
    MemorySegment segment =
        Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG.withOrder(CTypes.byteOrder()), 11, 12);
    ByteBuffer bytes = MPI.newByteBuffer(16);
    WORLD.sendRecv(segment, 2, MPI.LONG, NEXT, 0, bytes, 2, MPI.LONG, PREVIOUS, 0);
    assertThat(bytes.getLong(8)).isEqualTo(12);
  }

  public static void habitsThatOpenMpiToleratesWork() {
    int[] raw = {Float.floatToIntBits(1.5f)};
    float[] floats = new float[2];
    WORLD.send(raw, 1, MPI.FLOAT, NEXT, 0);
    WORLD.recv(floats, 1, MPI.FLOAT, PREVIOUS, 0);
    Request unattached = WORLD.ibSend(floats, 1, MPI.FLOAT, NEXT, 0);
    unattached.waitFor();
    unattached.free();
    WORLD.recv(MPI.slice(floats, 1), 1, MPI.FLOAT, PREVIOUS, 0);
    assertThat(floats).containsExactly(1.5f, 1.5f);
  }

  public static void largeMessagesAreReplacedInPlace() {
    int[] data = ints(300_000, i -> i + RANK);
    WORLD.sendRecvReplace(data, data.length, MPI.INT, NEXT, 1, PREVIOUS, 1);
    assertThat(Arrays.equals(data, ints(data.length, i -> i + PREVIOUS))).isTrue();
  }

  public static void wildcardsReportTheSourceInTheCommunicator() {
    Intracomm reversed = WORLD.split(0, -RANK);
    int[] value = {reversed.getRank()};
    if (value[0] > 0) {
      reversed.sSend(value, 1, MPI.INT, 0, 100 + value[0]);
      return;
    }
    for (int i = 1; i < SIZE; i++) {
      Status status = reversed.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
      assertThat(status.getSource()).isEqualTo(value[0]).isEqualTo(status.getTag() - 100);
    }
  }

  public static void theNullProcessSendsAndTakesNothing() {
    int[] untouched = {5};
    WORLD.send(untouched, 1, MPI.INT, MPI.PROC_NULL, 0);
    for (Status status :
        List.of(
            WORLD.recv(untouched, 1, MPI.INT, MPI.PROC_NULL, 0),
            WORLD.probe(MPI.PROC_NULL, 0),
            WORLD.iProbe(MPI.PROC_NULL, 0))) {
      assertThat(status.getSource()).isEqualTo(MPI.PROC_NULL);
      assertThat(status.getTag()).isEqualTo(MPI.ANY_TAG);
      assertThat(status.getCount(MPI.INT)).isZero();
    }
    assertThat(untouched).containsExactly(5);
  }

  public static void aProbeLeavesTheMessage() {
    WORLD.rSend(new short[3], 3, MPI.SHORT, NEXT, 4);
    Status status = WORLD.probe(MPI.ANY_SOURCE, 4);
    assertThat(status.getCount(MPI.SHORT)).isEqualTo(3);
    assertThat(status.getCount(MPI.INT)).isEqualTo(MPI.UNDEFINED);
    assertThat(WORLD.iProbe(PREVIOUS, 5)).isNull();
    assertThat(WORLD.recv(new short[9], 9, MPI.SHORT, PREVIOUS, 4).getCount(MPI.SHORT))
        .isEqualTo(3);
  }

  public static void aMatchedProbeSetsTheMessageAside() {
    WORLD.send(new int[] {1}, 1, MPI.INT, NEXT, 0);
    WORLD.send(new int[] {2}, 1, MPI.INT, NEXT, 0);
    Message message = new Message();
    assertThat(message.imProbe(PREVIOUS, 9, WORLD)).isNull();
    assertThat(message.mProbe(PREVIOUS, 0, WORLD).getSource()).isEqualTo(PREVIOUS);
    int[] values = new int[2];
    WORLD.recv(MPI.slice(values, 1), 1, MPI.INT, PREVIOUS, 0);
    message.mRecv(values, 1, MPI.INT);
    assertThat(values).containsExactly(1, 2);
    assertThat(message.isNull()).isTrue();
    message.mProbe(MPI.PROC_NULL, 0, WORLD);
    assertThat(message.isNoProc()).isTrue();
  }

  public static void aBufferedSendCopiesAndGivesItsSpaceBack() {
    int count = 200_000;
    byte[] attached = new byte[4 * count + MPI.BSEND_OVERHEAD];
    MPI.attachBuffer(attached);
    for (int round = 1; round <= 3; round++) {
      int[] data = new int[count];
      data[count - 1] = round;
      WORLD.bSend(data, count, MPI.INT, NEXT, 0);
      data[count - 1] = 0;
      assertFails(MPI.ERR_BUFFER, "are free", () -> WORLD.bSend(data, count, MPI.INT, NEXT, 0));
      WORLD.barrier();
      WORLD.recv(data, count, MPI.INT, PREVIOUS, 0);
      assertThat(data[count - 1]).isEqualTo(round);
      assertThat(MPI.detachBuffer()).isSameAs(attached);
      MPI.attachBuffer(attached);
    }
    for (int i = 0; i < 20_000; i += 100) {
      WORLD.bSend(new int[2000], 2000, MPI.INT, RANK, 1);
      WORLD.recv(new int[2000], 2000, MPI.INT, RANK, 1);
    }
    MPI.detachBuffer();
  }

  public static void theEnvironmentIsDescribed() {
    double before = MPI.wtime();
    assertThat(MPI.wtime()).isGreaterThanOrEqualTo(before);
    assertThat(MPI.INFO_ENV.get("host")).isEqualTo(MPI.getProcessorName()).isNotBlank();
    assertThat(MPI.INFO_ENV.get("maxprocs")).isEqualTo(String.valueOf(SIZE));
    assertThat(MPI.getLibVersion()).matches("Hawser \\d.*");
    assertThat(MPI.isInitialized() && MPI.isThreadMain() && !MPI.isFinalized()).isTrue();
  }
}
