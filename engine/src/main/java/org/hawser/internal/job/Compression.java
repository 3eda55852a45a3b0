package org.hawser.internal.job;

/** The values of {@code --compress}. */
public enum Compression {
  /** Where a sample shows a gain at the link's measured speed. */
  AUTO,
  /** Wherever a sample shrinks. */
  ON,
  OFF
}
