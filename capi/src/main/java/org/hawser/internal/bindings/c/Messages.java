package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.CollectiveCall;
import org.hawser.internal.core.comm.Items;
import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.PointToPoint;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.comm.SendMode;
import org.hawser.internal.core.comm.SpecialRanks;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.Taken;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** Point-to-point calls. The blocking ones take the engine's way that needs no request. */
final class Messages {
  /** A message that a matching probe has taken. */
  private record Claimed(CComm comm, Probed message) {}

  private static final Handles<Claimed> CLAIMED = new Handles<>(Category.MESSAGE);

  private Messages() {}

  static void send(SendMode mode, CBuffer data, int destination, int tag, CComm comm) {
    PointToPoint messenger = comm.messenger;
    if (mode == SendMode.BUFFERED || destination == SpecialRanks.PROC_NULL) {
      messenger.startSend(mode, data.items(), destination, tag).await(Session.current().engine());
    } else {
      boolean isSynchronous = mode == SendMode.SYNCHRONOUS;
      Layout layout = data.map().layout();
      messenger.send(
          destination, tag, isSynchronous, Native.ALL, data.address(), layout, data.bytes());
    }
  }

  static void receive(CBuffer room, int source, int tag, CComm comm, long status) {
    if (source == SpecialRanks.PROC_NULL) {
      startReceive(room, source, tag, comm).await(status);
      return;
    }
    PointToPoint messenger = comm.messenger;
    Layout layout = room.map().layout();
    long taken =
        messenger.tryReceive(source, tag, Native.ALL, room.address(), layout, room.bytes());
    if (taken != Taken.NOTHING) {
      if (!Statuses.isIgnored(status)) {
        Statuses.write(
            status, new MessageStatus(source, Taken.tag(taken), Taken.bytes(taken), false));
      }
      return;
    }
    Receive done = messenger.receive(source, tag, Native.ALL, room.address(), layout, room.bytes());
    if (!Statuses.isIgnored(status)) {
      Statuses.write(status, messenger.receiptOf(done));
    }
    messenger.release(done);
  }

  static CRequest startSend(SendMode mode, CBuffer data, int destination, int tag, CComm comm) {
    return new CRequest(comm.messenger.startSend(mode, data.items(), destination, tag), comm);
  }

  static CRequest startReceive(CBuffer room, int source, int tag, CComm comm) {
    return new CRequest(comm.messenger.startReceive(room.items(), source, tag), comm);
  }

  static CRequest planSend(SendMode mode, CBuffer data, int destination, int tag, CComm comm) {
    RequestState send = comm.messenger.newSend(mode, data.items(), destination, tag);
    return new CRequest(send.persistent(), comm);
  }

  static CRequest planReceive(CBuffer room, int source, int tag, CComm comm) {
    comm.hasPlannedReceive = true;
    return new CRequest(comm.messenger.newReceive(room.items(), source, tag).persistent(), comm);
  }

  /** A probe that is given a place for a {@code message} takes what it finds. */
  static boolean probe(
      int source, int tag, CComm comm, boolean waits, @Nullable Pointer message, long status) {
    Probed found = comm.messenger.probe(source, tag, waits, message != null);
    MessageStatus receipt = comm.messenger.statusOfProbe(source, found);
    if (receipt == null) {
      if (message != null) {
        message.set(Abi.MESSAGE_NULL);
      }
      return false;
    }
    Statuses.write(status, receipt);
    if (message != null) {
      message.set(found == null ? Abi.MESSAGE_NO_PROC : CLAIMED.add(new Claimed(comm, found)));
    }
    return true;
  }

  static CRequest startClaimed(CBuffer room, Pointer message) {
    Items items = room.items();
    long handle = message.get();
    Claimed claimed = handle == Abi.MESSAGE_NO_PROC ? null : CLAIMED.remove(handle);
    message.set(Abi.MESSAGE_NULL);
    return claimed == null
        ? new CRequest(RequestState.finished(MessageStatus.FROM_NOBODY), CComm.noObject())
        : new CRequest(claimed.comm.messenger.startReceive(items, claimed.message), claimed.comm);
  }

  /** The items of all the partitions. */
  static Items partitions(long address, int partitions, long each, CDatatype type) {
    if (partitions < 0) {
      throw new MpiError(ErrorClass.ARG, "the number of partitions " + partitions + " is negative");
    }
    long _ = type.map.packedSize(each);
    return CBuffer.of(address, CollectiveCall.itemsIn(partitions, each), type).items();
  }
}
