package org.hawser.internal.bindings.c;

import org.hawser.internal.core.collective.Span;
import org.hawser.internal.core.comm.CallBuffer;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** The buffer of a v or a w form. */
final class CBlocks implements CallBuffer {
  /** Its address, and in a v form its datatype. */
  private final CBuffer start;

  private final Pointer counts;
  private final Pointer displacements;

  /** Those of a w form, whose displacements count bytes. */
  private final @Nullable Pointer types;

  private Span @Nullable [] spans;

  private CBlocks(CBuffer start, Pointer counts, Pointer displacements, @Nullable Pointer types) {
    this.start = start;
    this.counts = counts;
    this.displacements = displacements;
    this.types = types;
  }

  static CBlocks v(long address, Pointer counts, Pointer displacements, long type) {
    return new CBlocks(CBuffer.startOf(address, type), counts, displacements, null);
  }

  static CBlocks w(long address, Pointer counts, Pointer displacements, Pointer types) {
    return new CBlocks(CBuffer.of(address, 0, Abi.BYTE), counts, displacements, types);
  }

  @Nullable CBlocks orInPlace() {
    return start.isInPlace() ? null : this;
  }

  long addressOf(int block) {
    return start.address() + displacements.get(block) * start.map().extent();
  }

  /** Whether the first blocks of two buffers that have been read begin with the same byte. */
  boolean overlapsAtStart(CBlocks other) {
    return spans != null
        && start.address() == other.start.address()
        && start.address() >= Native.LOWEST_ADDRESS
        && counts.get() > 0
        && other.counts.get() > 0
        && displacements.get() == other.displacements.get()
        && start.handle() == other.start.handle()
        && (types == null || other.types == null || types.get() == other.types.get());
  }

  /** Reads the arrays now, since a program may free them before it starts a persistent call. */
  void read(int blocks) {
    if (blocks > 0 && !start.isInPlace()) {
      spans = pieces(blocks, false);
    }
  }

  @Override
  public Span[] pieces(int blocks, boolean isWritten) {
    if (spans != null) {
      return spans;
    } else if (start.isInPlace()) {
      throw new MpiError(ErrorClass.BUFFER, "MPI_IN_PLACE is not allowed for this buffer");
    }
    Span[] all = new Span[blocks];
    for (int i = 0; i < blocks; i++) {
      long count = counts.get(i);
      long address = addressOf(i);
      // Programs give empty blocks the null datatype.
      CBuffer block =
          types == null || count == 0 ? start.at(address) : CBuffer.startOf(address, types.get(i));
      all[i] = block.span(count, isWritten);
    }
    return all;
  }

  @Override
  public boolean varies() {
    return true;
  }

  @Override
  public long count() {
    return 0;
  }

  @Override
  public TypeMap map() {
    return start.map();
  }

  @Override
  public Span span(long items, boolean isWritten) {
    return start.span(items, isWritten);
  }

  @Override
  public TypedItems typed(boolean isWritten) {
    return start.typed(isWritten);
  }
}
