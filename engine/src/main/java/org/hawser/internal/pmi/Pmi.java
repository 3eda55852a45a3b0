package org.hawser.internal.pmi;

import java.io.IOException;

/** What another launcher offers a rank. One thread calls at a time, except that any may abort. */
public interface Pmi {
  /** Hydra silently cuts longer values, and Slurm refuses them. */
  int MAX_VALUE_CHARS = 512;

  int rank();

  int size();

  /** Keys and values are not empty, and hold letters, digits, dashes and underscores only. */
  void put(String key, String value) throws IOException;

  /** Waits for all ranks, whose earlier puts can then be read. */
  void fence() throws IOException;

  /** What {@code owner} put under that key. */
  String get(int owner, String key) throws IOException;

  /** Asks the launcher to end every rank. It may return before that happens. */
  void abort(int exitCode) throws IOException;

  /** Tells the launcher that this process's exit will be no failure. */
  void leave() throws IOException;
}
