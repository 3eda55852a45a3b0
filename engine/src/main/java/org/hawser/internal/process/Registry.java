package org.hawser.internal.process;

import java.io.IOException;
import java.util.List;

/** Where the processes of a job find each other's addresses. Any thread may call. */
interface Registry {
  /** For a job of one process, which looks nobody up. */
  Registry NONE = new LauncherRegistry(_ -> {});

  void publish(byte[] ownEndpoint) throws IOException;

  /** Waits until that process has published. */
  byte[] lookUp(int process) throws IOException, InterruptedException;

  /** In a job with replicas: waits for this rank's others, which all get the same answer. */
  List<byte[]> meetTwins();

  /** Has a private process told to call this one. */
  void askToCall(int process, long purpose);

  /** May wait until every rank has given its machine word, or has left. */
  int machineWordOf(int rank);

  /** Whether {@link #machineWordOf} costs nothing. */
  boolean knowsAllMachines();

  /** No connection to that process of this job could be made in time. */
  void reportUnreachable(int process, String cause);

  /** Shows the user a line, which other processes may have to say too. */
  void warn(String text);
}
