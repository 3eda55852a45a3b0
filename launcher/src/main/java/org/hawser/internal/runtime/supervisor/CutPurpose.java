package org.hawser.internal.runtime.supervisor;

import java.util.BitSet;
import java.util.Map;
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.ImageReport;
import org.jspecify.annotations.Nullable;

/** Something that a job is stopped for, in a cut, and that needs images of some of its ranks. */
public interface CutPurpose {
  /** The ranks whose leaders are to be copied; none if it wants no cut now. If any, one begins. */
  BitSet ranksDue(long nowMillis);

  /** The links have drained, and the cut can no longer be called off. */
  ImageOrder orderFor(int original);

  /**
   * The links are unplugged. It is called again until it lets the job go on.
   *
   * @param imageByOriginal without the originals that have been lost meanwhile
   * @return the original of each copy that it has started, or null to keep the job waiting
   */
  @Nullable Map<Integer, Integer> conclude(
      Map<Integer, ImageReport> imageByOriginal, long nowMillis);

  /** {@code hindrance} is empty unless a process has failed to stop in time. */
  void onCalledOff(String hindrance, long nowMillis);
}
