package org.hawser.internal.runtime.placement;

/** The order in which ranks take slots. */
public enum MapBy {
  /** All of one host's, and then the next host's. */
  SLOT,
  /** One of each host in turn. */
  NODE,
  /** As {@link #SLOT}, with the hosts behind front nodes before all others. */
  PUBLIC_LAST,
  /** Those of each mention of a host, in the order of the mentions, as Hydra does. */
  MENTION,
  /** One for each mention, and no rank anywhere else. */
  SEQUENCE
}
