package org.hawser.internal.wire;

/**
 * What to do with the image of a process.
 *
 * @param name a file of the checkpoint, or else a socket in the job's directory
 * @param mark to be written to both outputs at the moment of the image; empty for a trial
 */
public record ImageOrder(Purpose purpose, String name, String mark) {
  /** Numbered as in {@code copying.h}. */
  public enum Purpose {
    /** Only to find out whether one could be taken. */
    TRIAL(0),
    REPLACEMENT(1),
    CHECKPOINT(2);

    public final int number;

    Purpose(int number) {
      this.number = number;
    }
  }
}
