package org.hawser.internal.core.file;

import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hawser.internal.core.comm.CallBuffer;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.RankGroup;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ParallelFile} with MPI's rules for the arguments and the order of its calls. Every
 * access is done when its call returns, whichever way the program then learns of it.
 */
public final class FileHandle {
  /** As in MPICH's binary interface. */
  public static final int DISPLACEMENT_CURRENT = -54278278;

  private final ParallelFile file;
  private final RankGroup group;
  private final Hints hints;

  /** The split collective that has begun, if any. */
  private @Nullable Split split;

  private record Split(String endCall, MessageStatus outcome) {}

  /** Collective: see {@link ParallelFile#ParallelFile}. */
  public FileHandle(
      CommState comm, Supplier<FileName> name, int mode, Hints hints, @Nullable Path scratch) {
    this.file = new ParallelFile(new SharingGroup(comm), name, new AccessMode(mode), scratch);
    this.group = comm.group();
    this.hints = hints.copy();
  }

  /** For the calls that have no rule here. */
  public ParallelFile file() {
    return file;
  }

  /** For the calls that may not come within a split collective: to sync and to close. */
  public ParallelFile idleFile() {
    checkNoSplit();
    return file;
  }

  public RankGroup group() {
    return group;
  }

  public Hints hints() {
    return hints;
  }

  /** Collective. Returns the displacement in bytes that {@code given} stands for. */
  public long setView(
      long given, TypeMap etype, TypeMap filetype, String representation, Hints added) {
    checkNoSplit();
    long displacement = given == DISPLACEMENT_CURRENT ? file.currentDisplacement() : given;
    file.setView(displacement, etype, filetype, representation);
    hints.setAll(added);
    return displacement;
  }

  public MessageStatus access(Direction direction, CallBuffer buffer) {
    return MessageStatus.ofBytes(file.access(direction, items(direction, buffer)));
  }

  public MessageStatus accessAt(Direction direction, long offset, CallBuffer buffer) {
    return MessageStatus.ofBytes(file.accessAt(direction, offset, items(direction, buffer)));
  }

  public MessageStatus accessShared(Direction direction, CallBuffer buffer) {
    return MessageStatus.ofBytes(file.accessShared(direction, items(direction, buffer)));
  }

  public MessageStatus accessOrdered(Direction direction, CallBuffer buffer) {
    return MessageStatus.ofBytes(file.accessOrdered(direction, () -> items(direction, buffer)));
  }

  /** It waits for the other ranks, so the non-blocking form is an independent write. */
  public MessageStatus writeAll(CallBuffer buffer) {
    return MessageStatus.ofBytes(file.writeAll(() -> buffer.typed(false)));
  }

  public MessageStatus writeAtAll(long offset, CallBuffer buffer) {
    return MessageStatus.ofBytes(file.writeAtAll(offset, () -> buffer.typed(false)));
  }

  /** Does a split collective, and keeps its outcome for the call of that name. */
  public void begin(String endCall, Function<FileHandle, MessageStatus> access) {
    checkNoSplit();
    split = new Split(endCall, access.apply(this));
  }

  public MessageStatus end(String beginCall, String endCall) {
    Split begun = split;
    if (begun == null || !begun.endCall.equals(endCall)) {
      throw new MpiError(ErrorClass.IO, beginCall + " has not been called");
    }
    split = null;
    return begun.outcome;
  }

  private void checkNoSplit() {
    if (split != null) {
      throw new MpiError(
          ErrorClass.IO, "a split collective is still waiting for its " + split.endCall);
    }
  }

  private static TypedItems items(Direction direction, CallBuffer buffer) {
    return buffer.typed(direction == Direction.READ);
  }
}
