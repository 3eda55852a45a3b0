package org.hawser.internal.runtime.group;

import org.hawser.internal.runtime.placement.Placement;

/**
 * The slots that some processes hold.
 *
 * @param slotByProcess numbers each host's slots from 0
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
record HeldSlots(Placement placement, int[] slotByProcess) {
  /** That process's alone. */
  HeldSlots of(int process) {
    return new HeldSlots(placement.of(process), new int[] {slotByProcess[process]});
  }
}
