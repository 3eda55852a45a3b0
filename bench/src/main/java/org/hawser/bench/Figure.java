package org.hawser.bench;

import java.io.IOException;

/** Something to measure. */
interface Figure {
  String label();

  double measure() throws IOException, InterruptedException;
}
