package mpi;

import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/** The outcome of a receive, a probe or another completed operation. */
public final class Status {
  /** The rank that sent the message. */
  public int source;

  public int tag;

  /** The request's place in the array, after a call that completes several. */
  public int index = MPI.UNDEFINED;

  /**
   * After a receive under MPJ Express's names, the items received. Otherwise, as after a probe,
   * {@link MPI#UNDEFINED}.
   */
  public int count = MPI.UNDEFINED;

  /** Likewise the basic elements received. */
  public int numEls = MPI.UNDEFINED;

  /** An object counts as one byte. */
  private long bytes;

  /** The representation in which a probe has counted the bytes. */
  private int machineWord = MachineWord.NONE;

  private boolean isCancelled;

  /** An empty status. */
  public Status() {
    this(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
  }

  Status(int source, int tag, long bytes) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
  }

  Status of(int source, int tag, long bytes) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
    return this;
  }

  Status(MessageStatus receipt) {
    this(receipt.source(), receipt.tag(), receipt.bytes());
    isCancelled = receipt.isCancelled();
    machineWord = receipt.machineWord();
  }

  public int getSource() {
    return source;
  }

  public int getTag() {
    return tag;
  }

  public int getIndex() {
    return index;
  }

  /** Always {@link MPI#SUCCESS}: an operation that fails raises its error instead. */
  public int getError() {
    return MPI.SUCCESS;
  }

  static @Nullable Status orNull(@Nullable MessageStatus receipt) {
    return receipt == null ? null : new Status(receipt);
  }

  Status counting(Datatype received) {
    return counting(Datatype.mapOf(received));
  }

  Status counting(TypeMap received) {
    count = narrow(MessageStatus.countIn(received, bytes));
    numEls = narrow(received.elementsIn(bytes));
    return this;
  }

  private long bytesAs(Datatype datatype) {
    return MessageStatus.bytesAs(Datatype.mapOf(datatype), bytes, machineWord, source);
  }

  private long elementsAs(Datatype datatype) {
    long elements = Datatype.mapOf(datatype).elementsIn(bytesAs(datatype));
    return elements < 0 ? MPI.UNDEFINED : elements;
  }

  private void holdElements(Datatype datatype, long elements) {
    bytes = Datatype.mapOf(datatype).bytesOfElements(elements);
    machineWord = MachineWord.NONE;
  }

  private static int narrow(long count) {
    return count < 0 || count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
  }
}
