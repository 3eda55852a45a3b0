package org.hawser.internal.core.file;

import org.hawser.internal.datatype.External32;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * The bytes of a file that one rank sees: those of its filetype, repeated from the displacement on.
 * A <em>position</em> counts these bytes, and an <em>offset</em> counts etypes.
 */
final class View {
  static final View BYTES = new View(0, Types.BYTE, Types.BYTE, "native", true);

  final long displacement;
  final TypeMap filetype;
  final boolean isExternal32;

  final long etypeBytes;

  /** Positions end here: after the first tile if the next would overlap it. */
  private final long capacity;

  View(long displacement, TypeMap etype, TypeMap filetype, String representation, boolean writes) {
    this.displacement = displacement;
    this.isExternal32 = isExternal32(representation);
    this.filetype = inFile(filetype);
    this.etypeBytes = inFile(etype).size();
    if (displacement < 0) {
      throw new MpiError(ErrorClass.ARG, "the displacement " + displacement + " is negative");
    } else if (etypeBytes == 0) {
      throw new MpiError(ErrorClass.TYPE, "the etype holds no data");
    } else if (this.filetype.size() % etypeBytes != 0) {
      throw new MpiError(
          ErrorClass.TYPE,
          "the filetype's "
              + this.filetype.size()
              + " bytes are no whole number of etypes of "
              + etypeBytes);
    }
    this.capacity = filetype.size() == 0 ? 0 : checkOrder(this.filetype, writes);
  }

  private static boolean isExternal32(String representation) {
    return switch (representation) {
      case "native", "internal" -> false;
      case "external32" -> true;
      default ->
          throw new MpiError(
              ErrorClass.UNSUPPORTED_DATAREP,
              "the data representation \""
                  + representation
                  + "\" is not native, internal or external32");
    };
  }

  /** The type as the file holds it. */
  TypeMap inFile(TypeMap type) {
    return isExternal32 ? type.as(External32.REPRESENTATION) : type;
  }

  /** The bytes that the items take in the file. */
  long bytesOf(TypedItems items) {
    return inFile(items.type()).packedSize(items.count());
  }

  /** Checks that the blocks go forwards, and returns the capacity. Only readers may overlap. */
  private static long checkOrder(TypeMap filetype, boolean writes) {
    long[] least = {0};
    filetype.forEachBlock(
        0,
        filetype.size(),
        (offset, length) -> {
          if (offset < least[0]) {
            throw new MpiError(
                ErrorClass.IO,
                "the filetype's block at byte "
                    + offset
                    + " is negative, out of order or overlaps another");
          }
          least[0] = writes ? offset + length : offset;
        });
    boolean repeats =
        filetype.extent() > 0 && filetype.extent() >= least[0] - filetype.trueLowerBound();
    return repeats ? Long.MAX_VALUE : filetype.size();
  }

  /** How many etypes {@code bytes} are. */
  long etypesIn(long bytes) {
    if (bytes % etypeBytes != 0) {
      throw new MpiError(
          ErrorClass.TYPE,
          "the data's "
              + bytes
              + " bytes are no whole number of the view's etypes of "
              + etypeBytes);
    }
    return bytes / etypeBytes;
  }

  /** The position of {@code offset}, checked for an access of {@code bytes} there. */
  long positionOf(long offset, long bytes) {
    if (offset < 0) {
      throw new MpiError(ErrorClass.ARG, "the offset " + offset + " is negative");
    }
    try {
      long position = Math.multiplyExact(offset, etypeBytes);
      long end = Math.addExact(position, bytes);
      if (bytes > 0 && end > capacity) {
        throw new MpiError(
            ErrorClass.TYPE,
            ("the access ends at byte " + end + " of a view that has " + capacity)
                + (capacity == 0 ? "" : ": the filetype's extent is too small for it to repeat"));
      } else if (bytes > 0) {
        checkReach(end);
      }
      return position;
    } catch (ArithmeticException e) {
      throw new MpiError(ErrorClass.ARG, "the offset " + offset + " lies beyond 2^63 bytes", e);
    }
  }

  /** Throws unless all the tiles up to {@code end} lie below 2^63. */
  private void checkReach(long end) {
    if (filetype.dataEnd(Math.ceilDiv(end, filetype.size())) > Long.MAX_VALUE - displacement) {
      throw new ArithmeticException("overflow");
    }
  }

  /** Where in the file the etype at {@code offset} starts. */
  long byteOffsetOf(long offset) {
    if (offset == 0 && capacity == 0) {
      return displacement;
    }
    return locate(positionOf(offset, 1));
  }

  /** Where in the file the byte at a checked position lies. */
  long locate(long position) {
    return displacement + (filetype.isDense() ? position : filetype.offsetOf(position));
  }

  /** The offset of the first etype that starts at or after the end of a file. */
  long endOffset(long fileSize) {
    if (capacity == 0 || fileSize <= displacement) {
      return 0;
    }
    long tiles = capacity == Long.MAX_VALUE ? (fileSize - displacement) / filetype.extent() + 1 : 1;
    return Math.ceilDiv(bytesInFile(0, filetype.packedSize(tiles), fileSize), etypeBytes);
  }

  /** How many of the {@code bytes} from {@code position} on a file of that size holds. */
  long bytesInFile(long position, long bytes, long fileSize) {
    if (locate(position + bytes - 1) < fileSize) {
      return bytes;
    }
    long low = 0;
    long high = bytes - 1;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (locate(position + middle) < fileSize) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
