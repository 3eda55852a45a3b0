package mpi;

import org.jspecify.annotations.Nullable;

/** A count that may exceed an {@code int}. */
// Programs call compareTo with any object, as the raw type lets them.
@SuppressWarnings({"rawtypes", "ComparableType"})
public final class Count implements Comparable {
  private long count;

  public Count(long count) {
    this.count = count;
  }

  public long getCount() {
    return count;
  }

  public void setCount(long count) {
    this.count = count;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Count that && count == that.count;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }

  /** A count is less than anything that is not one. */
  @Override
  public int compareTo(Object other) {
    return other instanceof Count that ? Long.compare(count, that.count) : -1;
  }
}
