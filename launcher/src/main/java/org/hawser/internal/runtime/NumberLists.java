package org.hawser.internal.runtime;

import java.util.BitSet;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Sets of numbers in Linux's notation, such as {@code 0,4-7}. */
public final class NumberLists {
  public static final int LIMIT = 1 << 16;

  private NumberLists() {}

  /** Null unless the text is such a list, of numbers below 65,536. */
  public static @Nullable BitSet parse(String text) {
    BitSet numbers = new BitSet();
    for (String range : text.strip().split(",", -1)) {
      String[] ends = range.strip().split("-", 2);
      int first = number(ends[0]);
      int last = number(ends[ends.length - 1]);
      if (first < 0 || last < first || last >= LIMIT) {
        return null;
      }
      numbers.set(first, last + 1);
    }
    return numbers;
  }

  private static int number(String text) {
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  public static String format(BitSet numbers) {
    StringJoiner text = new StringJoiner(",");
    for (int first = numbers.nextSetBit(0); first >= 0; ) {
      int end = numbers.nextClearBit(first);
      text.add(end == first + 1 ? "" + first : first + "-" + (end - 1));
      first = numbers.nextSetBit(end);
    }
    return text.toString();
  }
}
