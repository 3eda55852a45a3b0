package org.hawser.internal.comm;

/** How two groups or communicators compare, the closest first. */
public enum Likeness {
  IDENTICAL,
  CONGRUENT,
  SIMILAR,
  UNEQUAL
}
