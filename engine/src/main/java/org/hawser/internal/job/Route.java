package org.hawser.internal.job;

/** The way that a link takes. */
public enum Route {
  /** Inside a cluster. */
  DIRECT(0, "direct"),

  /** Between clusters, to a public host. */
  ENCRYPTED(1, "direct, encrypted"),

  /** Between private clusters: out through one's NAT, and in through the other's relay. */
  RELAYED(2, "relayed, encrypted"),

  /** Inside a cluster, and not by TCP. */
  FABRIC(3, "libfabric");

  /** In control messages. */
  public final int code;

  public final String description;

  Route(int code, String description) {
    this.code = code;
    this.description = description;
  }
}
