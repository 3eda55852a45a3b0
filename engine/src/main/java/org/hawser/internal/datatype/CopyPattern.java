package org.hawser.internal.datatype;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How to pack one item of a type, for code that knows nothing of types. In words:
 *
 * <pre>
 * a pattern      | size | extent | first byte | runs ... | 0 |     a dense type has no runs
 * an even run    | length of a block | count | offset | stride |
 * a listed run   | length of a block | -count | an offset for each block ... |
 * </pre>
 */
public final class CopyPattern extends Walker {
  private static final int MOST_WORDS = 1 << 18;
  private static final int NO_LIST = -1;

  private long[] words = new long[16];

  private int used;

  /** Where the last run starts, if that is a listed one. */
  private int list = NO_LIST;

  private CopyPattern() {
    super(false);
  }

  /** Null for a type that is empty, too irregular, laid out backwards, or more than copied. */
  public static long @Nullable [] of(TypeMap type) {
    if (type.size() == 0 || type.extent() < 0 || PaddedLayout.isNeededBy(type)) {
      return null;
    }
    CopyPattern pattern = new CopyPattern();
    pattern.add(type.size(), type.extent(), type.trueLowerBound());
    if (!type.isDense()) {
      type.walkItems(0, type.extent(), 0, type.size(), pattern);
    }
    pattern.add(0);
    return pattern.used > MOST_WORDS ? null : Arrays.copyOf(pattern.words, pattern.used);
  }

  @Override
  void blocks(@Nullable Scalar leaf, long offset, long length, long count, long stride) {
    if (used > MOST_WORDS) {
      return;
    } else if (count > 1) {
      list = NO_LIST;
      add(length, count, offset, stride);
    } else if (list != NO_LIST && words[list] == length) {
      words[list + 1]--;
      add(offset);
    } else {
      list = used;
      add(length, -1, offset);
    }
  }

  private void add(long... more) {
    if (used + more.length > words.length) {
      words = Arrays.copyOf(words, 2 * words.length);
    }
    System.arraycopy(more, 0, words, used, more.length);
    used += more.length;
  }
}
