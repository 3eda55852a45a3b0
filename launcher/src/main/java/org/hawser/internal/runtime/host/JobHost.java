package org.hawser.internal.runtime.host;

import org.hawser.internal.runtime.pmi.PmiEvent;
import org.hawser.internal.wire.ControlMessage;

/** What a job's supervisor may do to running processes, wherever they are. No call blocks. */
public interface JobHost {
  /** What the supervisor hears in return, all on one thread. */
  interface Listener {
    /** It comes before all else of that process. */
    void onStarted(int process, long pid);

    /** The process has called {@code MPI.Init}. Returns whether it may join. */
    boolean onHello(int process);

    void onMessage(int process, ControlMessage message);

    /** {@code problem} continues a sentence that starts with the process's name. */
    void onProtocolError(int process, String problem);

    void onDisconnect(int process);

    /** From a rank on another MPI library. */
    void onPmi(int process, PmiEvent event);

    void onJournal(int process, JournalUpdate update);

    /** The process is reaped, and all its messages were delivered. */
    void onExit(int process, int exitCode);
  }

  /** The path by which the process opens its host's shared memory. */
  String sharedMemory(int process);

  /** Delivers in order. A process that has not said hello, or has gone, gets nothing. */
  void send(int process, ControlMessage message);

  /** Delivers in order with all else, also before the process has started. */
  void pass(int process, JournalUpdate update);

  /** Sends SIGKILL to the process, if it still runs, and to its descendants. */
  void kill(int process);

  /** Sends a signal, named as in {@code INT}, to the process alone, if it still runs. */
  void signal(int process, String signal);

  /** Lets the ranks on the process's host out of a fence. */
  void release(int process, PmiEvent.Fence fence);

  /** Whether the process is known to be stopped by a signal. */
  boolean isStopped(int process);

  /** Whether the process's host has been heard from lately. */
  boolean isAnswering(int process);
}
