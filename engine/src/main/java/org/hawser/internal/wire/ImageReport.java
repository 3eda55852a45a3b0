package org.hawser.internal.wire;

/**
 * How the taking of an image has gone.
 *
 * @param refusal why there is none, in words that continue the rank's name; empty if there is one
 * @param mayPass whether that reason is likely to be gone in a moment
 * @param markedOutputs 1 if standard output has the order's mark, plus 2 if standard error has
 * @param inputBytes how much of its standard input the rank had read
 * @param imageBytes about how large the image will be
 */
public record ImageReport(
    String refusal,
    boolean mayPass,
    int markedOutputs,
    long inputBytes,
    long journalHead,
    long journalTail,
    long imageBytes) {
  public boolean isTaken() {
    return refusal.isEmpty();
  }
}
