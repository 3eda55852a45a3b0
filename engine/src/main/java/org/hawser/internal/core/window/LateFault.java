package org.hawser.internal.core.window;

import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** An error that no call was there to throw: memory has gone, or a fetched value has overflowed. */
final class LateFault {
  private final SharingGroup members;
  private @Nullable MpiError fault;

  LateFault(SharingGroup members) {
    this.members = members;
  }

  void note(MpiError error) {
    fault = error;
  }

  /** Throws it, once. The failure of one of the window's ranks is thrown every time. */
  void report() {
    members.checkWhole();
    MpiError found = fault;
    fault = null;
    if (found != null) {
      throw found;
    }
  }
}
