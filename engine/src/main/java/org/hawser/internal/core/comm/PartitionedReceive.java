package org.hawser.internal.core.comm;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** A partitioned receive. Its partitions come in one message, and so arrive together. */
public final class PartitionedReceive extends RequestState {
  private final int partitions;
  private final Supplier<RequestState> starter;
  private RequestState current = new RequestState(null);

  PartitionedReceive(int partitions, Supplier<RequestState> starter) {
    super(null);
    this.partitions = partitions;
    this.starter = starter;
  }

  /** Any thread may ask. */
  public static boolean hasArrived(RequestState request, int partition, Engine engine) {
    if (request instanceof PartitionedReceive receive) {
      PartitionedSend.checkPartition(partition, receive.partitions);
    } else if (!request.isNull()) {
      throw new MpiError(ErrorClass.REQUEST, "the request is not that of a partitioned receive");
    }
    return engine.inOrder(() -> request.peek(engine) != null);
  }

  @Override
  protected Operation launch() {
    current = starter.get();
    return requireNonNull(current.awaited());
  }

  @Override
  protected void checkOutcome(Operation complete) {
    MessageStatus _ = current.inspect();
  }

  @Override
  protected MessageStatus onComplete(Operation complete) {
    return current.inspect();
  }
}
