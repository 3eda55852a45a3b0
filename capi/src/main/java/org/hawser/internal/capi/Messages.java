package org.hawser.internal.capi;

import org.hawser.internal.comm.Items;
import org.hawser.internal.comm.Messenger;
import org.hawser.internal.comm.Pending;
import org.hawser.internal.comm.Ranks;
import org.hawser.internal.comm.Receipt;
import org.hawser.internal.comm.SendMode;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.Taken;
import org.hawser.internal.match.Probed;
import org.hawser.internal.match.Receive;
import org.jspecify.annotations.Nullable;

/** Point-to-point calls. The blocking ones take the engine's way that needs no request. */
final class Messages {
  /** A message that a matching probe has taken. */
  private record Claimed(Comm comm, Probed message) {}

  private static final Handles<Claimed> CLAIMED = new Handles<>(Category.MESSAGE);

  private static long attachedAddress;
  private static long attachedBytes;

  private Messages() {}

  static void send(SendMode mode, Buffer data, int destination, int tag, Comm comm) {
    Messenger messenger = comm.messenger;
    if (mode == SendMode.BUFFERED || destination == Ranks.PROC_NULL) {
      messenger.startSend(mode, data.items(), destination, tag).await(Environment.engine());
    } else {
      boolean isSynchronous = mode == SendMode.SYNCHRONOUS;
      Layout layout = data.map().layout();
      messenger.send(
          destination, tag, isSynchronous, Native.ALL, data.address(), layout, data.bytes());
    }
  }

  static void receive(Buffer room, int source, int tag, Comm comm, long status) {
    if (source == Ranks.PROC_NULL) {
      startReceive(room, source, tag, comm).await(status);
      return;
    }
    Messenger messenger = comm.messenger;
    Layout layout = room.map().layout();
    long taken =
        messenger.tryReceive(source, tag, Native.ALL, room.address(), layout, room.bytes());
    if (taken != Taken.NOTHING) {
      if (!Statuses.isIgnored(status)) {
        Statuses.write(status, new Receipt(source, Taken.tag(taken), Taken.bytes(taken), false));
      }
      return;
    }
    Receive done = messenger.receive(source, tag, Native.ALL, room.address(), layout, room.bytes());
    if (!Statuses.isIgnored(status)) {
      Statuses.write(status, messenger.receiptOf(done));
    }
    messenger.release(done);
  }

  static Request startSend(SendMode mode, Buffer data, int destination, int tag, Comm comm) {
    return new Request(comm.messenger.startSend(mode, data.items(), destination, tag), comm);
  }

  static Request startReceive(Buffer room, int source, int tag, Comm comm) {
    return new Request(comm.messenger.startReceive(room.items(), source, tag), comm);
  }

  static Request planSend(SendMode mode, Buffer data, int destination, int tag, Comm comm) {
    Pending send = comm.messenger.newSend(mode, data.items(), destination, tag);
    return new Request(send.persistent(), comm);
  }

  static Request planReceive(Buffer room, int source, int tag, Comm comm) {
    return new Request(comm.messenger.newReceive(room.items(), source, tag).persistent(), comm);
  }

  /** A probe that is given a place for a {@code message} takes what it finds. */
  static boolean probe(
      int source, int tag, Comm comm, boolean waits, @Nullable Pointer message, long status) {
    Probed found = comm.messenger.probe(source, tag, waits, message != null);
    if (found == null && source != Ranks.PROC_NULL) {
      if (message != null) {
        message.set(Abi.MESSAGE_NULL);
      }
      return false;
    }
    Statuses.write(status, found == null ? Receipt.FROM_NOBODY : comm.messenger.receiptOf(found));
    if (message != null) {
      message.set(found == null ? Abi.MESSAGE_NO_PROC : CLAIMED.add(new Claimed(comm, found)));
    }
    return true;
  }

  static Request startClaimed(Buffer room, Pointer message) {
    Items items = room.items();
    Claimed claimed =
        message.getInt() == Abi.MESSAGE_NO_PROC ? null : CLAIMED.remove(message.getInt());
    message.set(Abi.MESSAGE_NULL);
    Comm comm = claimed == null ? Comm.of(Abi.COMM_SELF) : claimed.comm;
    return new Request(
        comm.messenger.startReceive(items, claimed == null ? null : claimed.message), comm);
  }

  /** The engine keeps buffered messages itself, so the program's buffer is only a budget. */
  static synchronized void attach(long address, long bytes) {
    Environment.world().detachedSends().attach(Buffer.of(address, bytes, Abi.BYTE).bytes());
    attachedAddress = address;
    attachedBytes = bytes;
  }

  static synchronized long detach(long destination) {
    Native.setLong(Native.nonNull(destination, "buffer_address"), attachedAddress);
    Environment.world().detachedSends().detach();
    long bytes = attachedBytes;
    attachedAddress = 0;
    attachedBytes = 0;
    return bytes;
  }
}
