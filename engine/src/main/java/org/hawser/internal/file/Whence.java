package org.hawser.internal.file;

/** What a seek counts from. */
public enum Whence {
  START,
  CURRENT,
  END
}
