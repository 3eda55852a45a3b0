package org.hawser.internal.core.match;

/** What an engine can tell a tool about how it is set up. */
public enum Setting {
  EAGER_BYTES("The largest send that does not wait for its receive"),
  WINDOW_BYTES("How much this rank may send to another that has not received it"),
  REPLICAS("The replicas that this rank is meant to have");

  private final String description;

  Setting(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }
}
