package org.hawser.internal.core.window;

import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.core.match.Continuation;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.Types;
import org.jspecify.annotations.Nullable;

/** Turns accesses into the records of a {@link TargetChannel}, for the target to apply. */
record BatchedAccesses(TargetChannel channel, Engine engine, boolean isDynamic)
    implements Accesses {
  @Override
  public void awaitTurn(Access access, Target target, long bytes, boolean asRequest) {
    if (asRequest || isDynamic) {
      channel.awaitAdmission();
    }
    if (isDynamic) {
      checkAttached(access, target);
    }
    channel.awaitRoom();
    channel.awaitAdmissionFor(access, bytes);
  }

  @Override
  public Operation put(Access access, TypedItems data, long bytes, boolean asRequest) {
    if (bytes > WindowProtocol.PIECE_BYTES) {
      return channel.putDirect(access, data, bytes);
    }
    int size = (int) bytes;
    channel.add(WindowProtocol.PUT, access, 0, size, size, 0).putData(data, 0, size);
    return sendIf(asRequest);
  }

  @Override
  public Operation get(Access access, TypedItems into, long bytes, boolean asRequest) {
    if (bytes > WindowProtocol.PIECE_BYTES) {
      Operation[] parts = channel.getDirect(access, into, bytes);
      return asRequest ? allOf(parts) : Operation.COMPLETE;
    }
    int size = (int) bytes;
    channel.add(WindowProtocol.GET, access, 0, size, 0, size).results.add(into, 0, size);
    return asRequest ? channel.send() : Operation.COMPLETE;
  }

  /** In pieces of whole elements. For a request that fetches, each piece is sent at once. */
  @Override
  @SuppressWarnings("EnumOrdinal") // Every process of a job runs the same classes.
  public Operation combine(
      Access access,
      PredefinedOp operation,
      TypedItems data,
      long combined,
      @Nullable TypedItems result,
      long fetched,
      boolean asRequest) {
    List<Operation> replies = asRequest && result != null ? new ArrayList<>() : null;
    for (long position = 0; position < Math.max(combined, fetched); ) {
      boolean combines = position < combined;
      int size = access.pieceOf((combines ? combined : fetched) - position);
      byte fetching = combines ? WindowProtocol.FETCH_AND_ACCUMULATE : WindowProtocol.GET;
      byte kind = result == null ? WindowProtocol.ACCUMULATE : fetching;
      channel.awaitRoom();
      Batch batch =
          channel.add(kind, access, position, size, combines ? size : 0, result == null ? 0 : size);
      if (combines) {
        batch.putByte(operation.ordinal());
        batch.putData(data, position, size);
      }
      if (result != null) {
        batch.results.add(result, position, size);
      }
      if (replies != null) {
        replies.add(channel.send());
      }
      position += size;
    }
    return replies == null ? sendIf(asRequest) : allOf(replies.toArray(new Operation[0]));
  }

  @Override
  public Operation swap(
      Access access,
      TypedItems replacement,
      TypedItems expected,
      TypedItems result,
      boolean asRequest) {
    int size = (int) access.type().size();
    Batch batch = channel.add(WindowProtocol.COMPARE_AND_SWAP, access, 0, size, 2 * size, size);
    batch.putData(replacement, 0, size);
    batch.putData(expected, 0, size);
    batch.results.add(result, 0, size);
    return asRequest ? channel.send() : Operation.COMPLETE;
  }

  @Override
  public void track(Operation operation) {
    channel.track(operation);
  }

  private void checkAttached(Access access, Target target) {
    byte[] isAttached = new byte[1];
    Batch batch = channel.add(WindowProtocol.IS_ATTACHED, access, 0, 0, 0, 1);
    batch.results.add(new TypedItems(isAttached, 0, 1, Types.BYTE), 0, 1);
    engine.await(channel.send());
    channel.checkWhole();
    if (isAttached[0] == 0) {
      String addresses = "addresses " + access.start() + " to " + access.end();
      throw WindowDirectory.outside(target, addresses + ", which no attached region holds");
    }
  }

  /** For an access whose data have been copied into the batch. */
  private Operation sendIf(boolean asRequest) {
    if (asRequest) {
      channel.send();
    }
    return Operation.COMPLETE;
  }

  private Operation allOf(Operation[] operations) {
    if (operations.length == 1) {
      return operations[0];
    }
    Continuation all = new Continuation(operations, () -> {});
    engine.start(all);
    return all;
  }
}
