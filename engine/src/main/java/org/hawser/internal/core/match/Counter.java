package org.hawser.internal.core.match;

/** What an engine can tell a tool about its work so far. */
public enum Counter {
  MESSAGES_SENT(true, "Messages that this rank has started to send, those of collectives included"),
  MESSAGES_ARRIVED(true, "Messages whose envelope has reached this rank"),
  UNEXPECTED_MESSAGES(false, "Messages that have arrived and wait for a receive"),
  POSTED_RECEIVES(false, "Receives that wait for a message"),
  PROCESSES_GONE(false, "Processes of the job that have died or exited, and are not replaced");

  private final boolean onlyGrows;
  private final String description;

  Counter(boolean onlyGrows, String description) {
    this.onlyGrows = onlyGrows;
    this.description = description;
  }

  public boolean onlyGrows() {
    return onlyGrows;
  }

  public String description() {
    return description;
  }
}
