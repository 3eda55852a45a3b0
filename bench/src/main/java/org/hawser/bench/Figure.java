package org.hawser.bench;

import java.io.IOException;

/** Something to measure. */
interface Figure {
  String label();

  /** Called on all the figures that a run needs, before any is measured. */
  default void announce() {}

  /** Each call gives the figure of another round. */
  double measure() throws IOException, InterruptedException;
}
