package org.hawser.internal.recording;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallKindTest {
  @ParameterizedTest
  @CsvSource({
    "SEND, send isSend Ibsend MPI_Isend_c MPI_Startall",
    "RECEIVE, iRecv imProbe Sendrecv_replace MPI_Iprobe",
    "WAIT, waitFor waitStatus testAnyStatus getStatus Waitall MPI_Request_get_status",
    "COLLECTIVE, iAllToAllv Reduce_scatter iExScan MPI_Ineighbor_alltoallw",
    "ONE_SIDED, Win.get Win.create Win.waitFor MPI_Get MPI_Put_c MPI_Win_flush_local_all",
    "FILE, File.open File.iWriteAtAll MPI_File_read_ordered_begin",
    "COMMUNICATOR, iDup Create_cart MPI_Comm_split_type MPI_Intercomm_merge",
    "FINALIZE, Finalize MPI_Finalize",
    ", getRank Get Init isFinalized sendInit reduceLocal MPI_Wtime MPI_Test_cancelled Test_inter",
  })
  void callsHaveOneKindInEveryLanguage(CallKind kind, String calls) {
    assertThat(calls.split(" ", -1))
        .allSatisfy(call -> assertThat(CallKind.of(call)).as(call).isEqualTo(kind));
  }
}
