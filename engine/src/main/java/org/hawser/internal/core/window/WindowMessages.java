package org.hawser.internal.core.window;

import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.TypedItems;

/** Sends and receives on a window's context, by ranks of the window. */
record WindowMessages(SharingGroup members) {
  Engine engine() {
    return members.engine();
  }

  Operation signal(int to, int tag) {
    return send(to, tag, WindowProtocol.EMPTY, 0);
  }

  Operation send(int to, int tag, byte[] message, int bytes) {
    return send(to, tag, false, message, 0, Layout.CONTIGUOUS, bytes);
  }

  /** Completes only once every replica of the receiver has taken the data. */
  Operation sendDirect(int to, int tag, TypedItems data, long bytes) {
    return send(
        to, tag, true, data.memory(), data.origin(), data.type().layout().verbatim(), bytes);
  }

  Operation expectSignal(int from, int tag) {
    return receive(from, tag, Layout.CONTIGUOUS, 0);
  }

  /** Receives into wherever {@code scatter} puts it. */
  Operation receive(int from, int tag, Layout scatter, long bytes) {
    int source = members.engineRank(from);
    return engine()
        .startReceive(members.context(), source, tag, WindowProtocol.EMPTY, 0, scatter, bytes);
  }

  Operation receiveDirect(int from, int tag, TypedItems data, long bytes) {
    int source = members.engineRank(from);
    Layout layout = data.type().layout().verbatim();
    return engine()
        .startReceive(members.context(), source, tag, data.memory(), data.origin(), layout, bytes);
  }

  Receive receiveBatch(byte[] batch) {
    return engine()
        .startReceive(
            members.context(),
            Engine.ANY_SOURCE,
            WindowProtocol.BATCH_TAG,
            batch,
            0,
            Layout.CONTIGUOUS,
            batch.length);
  }

  private Operation send(
      int to, int tag, boolean synchronous, Object memory, long origin, Layout layout, long bytes) {
    members.checkWhole();
    return engine()
        .startSend(
            members.context(),
            members.engineRank(to),
            tag,
            synchronous,
            memory,
            origin,
            layout,
            bytes);
  }
}
