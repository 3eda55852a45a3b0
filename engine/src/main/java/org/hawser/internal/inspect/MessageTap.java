package org.hawser.internal.inspect;

/**
 * Hears of every message, inside the engine. Messages from one rank to another are numbered from 0,
 * alike on all replicas of both.
 */
public interface MessageTap {
  void onSend(int destination, long number, long context, int tag, long bytes);

  /** The message is matched and whole. {@code feeder} is the source's replica that it came from. */
  void onReceive(int source, int feeder, long number, long context, int tag, long bytes);
}
