package org.hawser.internal.file;

/** Which way data move. */
public enum Direction {
  READ,
  WRITE
}
