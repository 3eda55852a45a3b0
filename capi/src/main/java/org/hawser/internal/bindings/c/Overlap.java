package org.hawser.internal.bindings.c;

import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** Refuses a collective whose data begin where its result does, if the interface is strict. */
final class Overlap {
  private Overlap() {}

  static void refuse(CBuffer data, CBuffer room) {
    if (data.handle() == room.handle()) {
      refuseAt(data, room.address());
    }
  }

  static void refuse(CBlocks data, CBlocks room) {
    if (data.orInPlace() != null && data.overlapsAtStart(room)) {
      refuseIfStrict();
    }
  }

  /** {@code own} is this rank's part of {@code all}. */
  static void withOwnBlock(CComm comm, CBuffer own, CBuffer all) {
    if (!comm.communicator.isInter() && all.found() != null) {
      refuseAt(
          own, all.address() + comm.communicator.rank() * all.count() * all.found().map.extent());
    }
  }

  static void withOwnBlock(CComm comm, CBuffer own, CBlocks all) {
    if (!comm.communicator.isInter()) {
      refuseAt(own, all.addressOf(comm.communicator.rank()));
    }
  }

  static void atRoot(CComm comm, int root, CBuffer own, CBuffer all) {
    if (comm.communicator.rank() == root) {
      withOwnBlock(comm, own, all);
    }
  }

  static void atRoot(CComm comm, int root, CBuffer own, CBlocks all) {
    if (comm.communicator.rank() == root) {
      withOwnBlock(comm, own, all);
    }
  }

  /** Types with gaps, or of absolute addresses, may lead from one address to different memory. */
  private static void refuseAt(CBuffer data, long address) {
    if (data.address() == address
        && address >= Native.LOWEST_ADDRESS
        && data.count() > 0
        && data.map().isDense()
        && data.map().size() > 0) {
      refuseIfStrict();
    }
  }

  private static void refuseIfStrict() {
    if (Abi.IS_STRICT != 0) {
      throw new MpiError(
          ErrorClass.BUFFER, "the two buffers are the same memory; pass MPI_IN_PLACE");
    }
  }
}
