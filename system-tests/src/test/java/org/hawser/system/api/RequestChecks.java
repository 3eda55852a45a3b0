package org.hawser.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.api.Checks.NEXT;
import static org.hawser.system.api.Checks.PREVIOUS;
import static org.hawser.system.api.Checks.RANK;
import static org.hawser.system.api.Checks.WORLD;
import static org.hawser.system.api.Checks.assertFails;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Requests: the wait and test families, cancelling, freeing and persistence. */
public final class RequestChecks {
  private RequestChecks() {}

  public static void aTestFailsUntilTheMessageComes() {
    int[] value = new int[1];
    Request receive = WORLD.iRecv(value, 1, MPI.INT, PREVIOUS, 0);
    assertThat(receive.test()).isFalse();
    assertThat(receive.getStatus()).isNull();
    WORLD.barrier();
    Request send = WORLD.isSend(new int[] {RANK}, 1, MPI.INT, NEXT, 0);
    while (receive.getStatus() == null) {
      assertThat(receive.isNull()).isFalse();
    }
    assertThat(receive.isNull()).isFalse();
    assertThat(receive.testStatus().getSource()).isEqualTo(PREVIOUS).isEqualTo(value[0]);
    assertThat(receive.isNull()).isTrue();
    assertThat(receive.waitStatus().getSource()).isEqualTo(MPI.ANY_SOURCE);
    send.waitFor();
  }

  public static void aSynchronousSendWaitsForItsReceive() {
    Request send = WORLD.isSend(MPI.newIntBuffer(1), 1, MPI.INT, NEXT, 0);
    WORLD.barrier();
    assertThat(send.test()).isFalse();
    WORLD.barrier();
    WORLD.recv(new int[1], 1, MPI.INT, PREVIOUS, 0);
    send.waitFor();
  }

  public static void anyAndSomeCompleteEachRequestOnce() {
    Request[] requests = new Request[5];
    for (int tag = 1; tag < requests.length; tag++) {
      requests[tag] = WORLD.iRecv(new int[1], 1, MPI.INT, PREVIOUS, tag);
    }
    assertThat(Request.testAny(requests)).isEqualTo(MPI.UNDEFINED);
    assertThat(Request.testAnyStatus(requests)).isNull();
    assertThat(Request.testSome(requests)).isEmpty();
    WORLD.barrier();
    WORLD.send(new int[1], 1, MPI.INT, NEXT, 3);
    Status first = Request.waitAnyStatus(requests);
    assertThat(first.getIndex()).isEqualTo(first.getTag()).isEqualTo(3);
    assertThat(Request.testAll(requests)).isFalse();
    WORLD.barrier();
    for (int tag : new int[] {4, 1, 2}) {
      WORLD.send(new int[1], 1, MPI.INT, NEXT, tag);
    }
    List<Integer> completed = new ArrayList<>();
    for (Status[] some; (some = Request.waitSomeStatus(requests)) != null; ) {
      for (Status status : some) {
        assertThat(status.getTag()).isEqualTo(status.getIndex());
        completed.add(status.getIndex());
      }
    }
    assertThat(completed).containsExactlyInAnyOrder(1, 2, 4);
    assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
    assertThat(Request.testSome(requests)).isNull();
    assertThat(Request.testAllStatus(requests)).hasSize(5);
  }

  public static void persistentRequestsSendWhatTheBufferHoldsAtEachStart() {
    IntBuffer out = MPI.newIntBuffer(1);
    int[] in = new int[1];
    Prequest[] both = {
      WORLD.recvInit(in, 1, MPI.INT, PREVIOUS, 0), WORLD.sSendInit(out, 1, MPI.INT, NEXT, 0)
    };
    for (int round = 1; round <= 3; round++) {
      out.put(0, round);
      Prequest.startAll(both);
      assertFails(MPI.ERR_REQUEST, "still active", both[0]::start);
      assertThat(Request.waitAllStatus(both)[0].getSource()).isEqualTo(PREVIOUS);
      assertThat(in[0]).isEqualTo(round);
    }
    assertThat(both[0].isNull()).isFalse();
    both[0].free();
    assertFails(MPI.ERR_REQUEST, "Prequest.start: the request is null", both[0]::start);
  }

  public static void aCancelledReceiveLeavesTheMessageToTheNext() {
    Request receive = WORLD.iRecv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0);
    receive.cancel();
    receive.cancel();
    assertThat(receive.waitStatus().isCancelled()).isTrue();
    WORLD.barrier();
    Request send = WORLD.iSend(new int[1], 1, MPI.INT, NEXT, 0);
    send.cancel();
    assertThat(send.waitStatus().isCancelled()).isFalse();
    assertThat(WORLD.recv(new int[1], 1, MPI.INT, PREVIOUS, 0).isCancelled()).isFalse();
  }

  public static void freedSendsStillArrive() {
    int messages = 150;
    for (int i = 0; i < messages; i++) {
      WORLD.isSend(new int[] {i}, 1, MPI.INT, NEXT, 0).free();
    }
    int[] value = new int[1];
    for (int i = 0; i < messages; i++) {
      WORLD.recv(value, 1, MPI.INT, PREVIOUS, 0);
      assertThat(value[0]).isEqualTo(i);
    }
  }

  public static void oneFailedRequestDoesNotStopTheOthers() {
    int[] second = new int[1];
    Request[] receives = {
      WORLD.iRecv(new int[1], 1, MPI.INT, PREVIOUS, 0), WORLD.iRecv(second, 1, MPI.INT, PREVIOUS, 0)
    };
    WORLD.send(new int[2], 2, MPI.INT, NEXT, 0);
    WORLD.send(new int[] {6}, 1, MPI.INT, NEXT, 0);
    assertFails(MPI.ERR_TRUNCATE, "Request.waitAll: request 0", () -> Request.waitAll(receives));
    assertThat(second).containsExactly(6);
    assertThat(receives).allMatch(Request::isNull);
  }
}
