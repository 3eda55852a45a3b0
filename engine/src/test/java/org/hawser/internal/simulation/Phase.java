package org.hawser.internal.simulation;

/** A part of a generated program. Every rank runs it, and it ends if they all do. */
interface Phase {
  /** {@code context}, and the next few, are this phase's own. */
  void run(Player player, long context);
}
