package org.hawser.internal.bindings.c;

import org.hawser.internal.core.collective.Piece;
import org.hawser.internal.core.collective.Span;
import org.hawser.internal.core.comm.CallBuffer;
import org.hawser.internal.core.comm.CollectiveCall;
import org.hawser.internal.core.comm.Items;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * An address, a count and a datatype.
 *
 * @param found null if the handle is no datatype's
 */
record CBuffer(long address, long count, long handle, @Nullable CDatatype found)
    implements CallBuffer {
  static CBuffer of(long address, long count, long handle) {
    // Programs give empty buffers the null datatype.
    long type = count == 0 && handle == Abi.DATATYPE_NULL ? Abi.BYTE : handle;
    return new CBuffer(address, count, type, CDatatype.find(type));
  }

  static CBuffer of(long address, long count, CDatatype type) {
    return new CBuffer(address, count, type.handle(), type);
  }

  /** The start of items whose number is given elsewhere. */
  static CBuffer startOf(long address, long handle) {
    return new CBuffer(address, 0, handle, CDatatype.find(handle));
  }

  /** The same items elsewhere. */
  CBuffer at(long other) {
    return new CBuffer(other, count, handle, found);
  }

  @Override
  public TypeMap map() {
    if (found == null) {
      throw Category.DATATYPE.invalid(handle);
    }
    return found.committed();
  }

  /** Checks the items, and returns their packed size. */
  long bytes() {
    return bytesOf(count);
  }

  Items items() {
    return new Items(Native.ALL, address, map().layout(), bytes());
  }

  @Override
  public TypedItems typed(boolean isWritten) {
    long _ = bytes();
    return new TypedItems(Native.ALL, address, count, map());
  }

  boolean isInPlace() {
    return address == Abi.IN_PLACE;
  }

  /** Null for {@code MPI_IN_PLACE}, where the call allows that. */
  @Nullable CBuffer orInPlace() {
    return isInPlace() ? null : this;
  }

  @Override
  public Span span(long items, boolean isWritten) {
    long _ = bytesOf(items);
    return Span.of(Native.ALL, address, items, map());
  }

  @Override
  public Piece[] pieces(int blocks, boolean isWritten) {
    return span(CollectiveCall.itemsIn(blocks, count), isWritten).split(blocks);
  }

  private long bytesOf(long items) {
    TypeMap map = map();
    long bytes = map.packedSize(items);
    if (bytes > 0 && address < Native.LOWEST_ADDRESS) {
      checkBottom(map, items);
    }
    return map.checkBounds(items, address, Long.MAX_VALUE);
  }

  /** Only a datatype of absolute addresses leads from {@code MPI_BOTTOM} to memory. */
  private void checkBottom(TypeMap map, long items) {
    if (isInPlace()) {
      throw new MpiError(ErrorClass.BUFFER, "MPI_IN_PLACE is not allowed for this buffer");
    } else if (address + map.dataStart(items) < Native.LOWEST_ADDRESS) {
      throw new MpiError(ErrorClass.BUFFER, "the buffer of " + items + " items is a null pointer");
    }
  }
}
