package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.hawser.internal.core.comm.CollectiveCall;
import org.hawser.internal.core.comm.Items;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** MPICH's {@code MPIX_EQUAL}, whose result is one int: whether all ranks gave the same bytes. */
final class Equality {
  private Equality() {}

  /** Only the rank {@code root} gets the result. */
  static RequestState test(CollectiveCall on, CComm comm, CBuffer data, CBuffer result, int root) {
    if (on != comm.communicator.intra().blocking() || Plans.isPlanning()) {
      throw new MpiError(ErrorClass.OP, "MPIX_EQUAL is only for MPI_Reduce and MPI_Allreduce");
    }
    Items own = (data.isInPlace() ? result : data).items().snapshot();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment all = arena.allocate(own.bytes());
      MemorySegment any = arena.allocate(own.bytes());
      Memory.copy(own.memory(), 0, all, 0, own.bytes());
      any.copyFrom(all);
      on.allReduce(null, CBuffer.of(all.address(), own.bytes(), Abi.BYTE), COp.of(Abi.BAND));
      RequestState done =
          on.allReduce(null, CBuffer.of(any.address(), own.bytes(), Abi.BYTE), COp.of(Abi.BOR));
      if (comm.communicator.rank() == root) {
        new Pointer(result.address(), Integer.BYTES, "recvbuf").set(all.mismatch(any) < 0);
      }
      return done;
    }
  }
}
