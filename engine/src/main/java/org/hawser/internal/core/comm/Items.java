package org.hawser.internal.core.comm;

import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.LabelledLayout;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.TypeMap;

/**
 * Items of a datatype in {@linkplain Memory memory}.
 *
 * @param bytes their packed size
 */
public record Items(Object memory, long origin, Layout layout, long bytes) implements Payload {
  /** Checks that {@code count} items from {@code origin} on stay inside the memory. */
  public static Items of(Object memory, long origin, long count, TypeMap type) {
    long bytes = type.checkBounds(count, origin, Memory.sizeOf(memory));
    return new Items(memory, origin, type.layout(), bytes);
  }

  @Override
  public long bufferedBytes() {
    return bytes;
  }

  @Override
  public Items snapshot() {
    Object copy = Primitive.BYTE.newArray(bytes);
    if (bytes > 0) {
      layout.pack(memory, origin, 0, copy, 0, bytes);
    }
    Layout flat =
        layout.isPacked()
            ? layout.type().element().layout()
            : new LabelledLayout(Layout.CONTIGUOUS, layout.machineWord());
    return new Items(copy, 0, flat, bytes);
  }

  @Override
  public Operation startSend(
      Engine engine, long context, int destination, int tag, boolean synchronous) {
    return engine.startSend(context, destination, tag, synchronous, memory, origin, layout, bytes);
  }

  @Override
  public Receive startReceive(Engine engine, long context, int source, int tag) {
    return engine.startShieldedReceive(context, source, tag, memory, origin, layout, bytes);
  }

  @Override
  public Receive startReceive(Engine engine, Probed claimed) {
    return engine.startReceive(claimed, memory, origin, layout, bytes);
  }

  @Override
  public void deliver(Receive receive) {
    // The engine has put the data in place.
  }
}
