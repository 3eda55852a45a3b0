package org.hawser.internal.replication.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hawser.internal.membership.Membership;
import org.hawser.internal.transport.Network;

/** A rank of another job. Its replicas are numbered by their places in its address. */
final class Guest {
  /** A replica's own launcher needs less time than this many tries to give it up. */
  private static final int MOST_MISSES = 3;

  /** Its number in this engine, beyond those of the job's own ranks. */
  final int rank;

  final byte[] address;
  final int[] processes;

  /** One for each replica, from the first frame in either direction on. */
  final List<Peer> peers = new ArrayList<>();

  /** Whether the program knows of it. Until then it has only asked at a port. */
  boolean isAdmitted;

  private final boolean[] gone;
  private final int[] misses;

  Guest(int rank, byte[] address, int[] processes) {
    this.rank = rank;
    this.address = address;
    this.processes = processes;
    this.gone = new boolean[processes.length];
    this.misses = new int[processes.length];
  }

  /**
   * Who feeds {@code receiver} unasked. It rests on nothing that two jobs could see differently.
   */
  static int firstFeeder(int receiver, int senders) {
    return receiver < senders ? receiver : 0;
  }

  /** The replica that feeds {@code receiver} now, or {@link Membership#NOBODY}. */
  int feeder(int receiver) {
    int first = firstFeeder(receiver, processes.length);
    return gone[first] ? liveReplicas().findFirst().orElse(Membership.NOBODY) : first;
  }

  boolean isGone(int replica) {
    return gone[replica];
  }

  void remove(int replica) {
    gone[replica] = true;
  }

  IntStream liveReplicas() {
    return IntStream.range(0, gone.length).filter(replica -> !gone[replica]);
  }

  /** Whether each replica is dead, or has said goodbye. */
  boolean hasLeft(Network network) {
    for (int replica = 0; replica < gone.length; replica++) {
      if (!gone[replica] && !network.hasClosed(processes[replica])) {
        return false;
      }
    }
    return true;
  }

  boolean hasSaidGoodbye(Network network) {
    return liveReplicas().anyMatch(replica -> network.hasClosed(processes[replica]));
  }

  /** A replica could not be reached. Returns whether a twin may yet say that it is dead. */
  boolean awaitsVerdictAfterMiss(int replica) {
    return ++misses[replica] < MOST_MISSES && liveReplicas().anyMatch(twin -> misses[twin] == 0);
  }
}
