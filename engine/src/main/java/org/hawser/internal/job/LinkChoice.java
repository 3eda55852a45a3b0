package org.hawser.internal.job;

/** The values of {@code --link}. */
public enum LinkChoice {
  /** Shared memory within a host; between hosts a hardware fabric if both have one, and TCP. */
  AUTO,
  /** TCP alone, also within a host. */
  TCP,
  /** libfabric with any provider, also within a host. */
  OFI
}
