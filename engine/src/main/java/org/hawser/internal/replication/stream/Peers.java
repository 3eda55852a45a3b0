package org.hawser.internal.replication.stream;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.inspect.MessageTap;
import org.hawser.internal.inspect.Snapshot.Standstill;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.JobView;
import org.hawser.internal.membership.Membership;
import org.hawser.internal.transport.Network;
import org.jspecify.annotations.Nullable;

/** One process's view of the job: who it is, who lives, and the peers that it has dealt with. */
final class Peers {

  final int rank;
  final boolean hasTwins;
  final Limits limits;
  final FailureHandler failures;
  final CallTrace trace;
  final BlockedWriters backlog = new BlockedWriters();
  final PayloadCopies copies = new PayloadCopies();
  final Guests guests = new Guests(this);

  // These are the current view's.
  JobShape shape;
  Membership membership;
  int self;
  Network network;

  /** Frames sent and received; a change shows progress. */
  long framesMoved;

  /**
   * Whether messages may have crossed between the sets of replicas on their way here. An answer can
   * then come before this replica has asked, or before all replicas have had the question.
   */
  boolean isMixed;

  /** As {@link JobShape#survivesRanks}, but it may begin later. */
  volatile boolean survivesRanks;

  @Nullable MessageTap tap;

  private @Nullable Peer[] byProcess;
  private Peer[] callers = new Peer[0];
  private boolean isSilent;

  Peers(
      JobShape shape,
      int self,
      Network network,
      Limits limits,
      boolean checksPayloads,
      FailureHandler failures) {
    this.shape = shape;
    this.membership = new Membership(JobView.first(shape));
    this.self = self;
    this.rank = shape.rankOf(self);
    this.hasTwins = shape.mayHaveTwins(rank);
    this.network = network;
    this.limits = limits;
    this.survivesRanks = shape.survivesRanks();
    this.failures = failures;
    this.trace = new CallTrace(rank, hasTwins, checksPayloads, failures);
    trace.onTwins(shape.replicas(rank) > 1);
    this.byProcess = new Peer[shape.processLimit()];
    this.isMixed = shape.processes().length < shape.processLimit();
  }

  /** Goes on as {@code process} of the next view, on new links. */
  void enter(JobView view, int process, Network links) {
    @Nullable Peer[] before = byProcess;
    shape = view.shape();
    membership = new Membership(view);
    self = process;
    network = links;
    byProcess = new Peer[shape.processLimit()];
    callers = new Peer[0];
    isMixed |= shape.processes().length < shape.processLimit();
    trace.onTwins(shape.replicas(rank) > 1);
    for (int other : shape.processes()) {
      Peer known = view.copies().get(self) || view.copies().get(other) ? null : before[other];
      if (!view.has(other)) {
        remove(other);
        network.forget(other);
      } else if (known != null) {
        get(other).add(known.framesSent, known.framesReceived);
      }
    }
  }

  /** The sum of this over all live processes is 0 exactly when no frame is on its way. */
  long frameBalance() {
    long balance = 0;
    for (Peer peer : byProcess) {
      if (peer != null && membership.isLive(peer.process)) {
        balance += peer.framesSent * weightOf(self, peer.process);
        balance -= peer.framesReceived * weightOf(peer.process, self);
      }
    }
    return balance;
  }

  /** Without weights, an old count of one link could make up for that of another. */
  private static long weightOf(int from, int to) {
    return new SplittableRandom((long) from << 32 | to).nextLong();
  }

  /** One of this job, or of a guest that has been met. */
  Peer get(int process) {
    Peer peer = byProcess[process];
    return peer != null ? peer : open(process, shape.rankOf(process), shape.replicaOf(process));
  }

  Peer open(int process, int ofRank, int replica) {
    if (process >= byProcess.length) {
      byProcess = Arrays.copyOf(byProcess, 2 * process);
    }
    Peer peer = new Peer(this, process, ofRank, replica, network.linkTo(process));
    byProcess[process] = peer;
    if (isSilent) {
      peer.mute();
    }
    return peer;
  }

  /** Null if this process has not dealt with that one of its job. */
  @Nullable Peer find(int process) {
    return byProcess[process];
  }

  Peer get(int rank, int replica) {
    return isGuest(rank)
        ? guests.meet(guests.get(rank)).get(replica)
        : get(shape.process(rank, replica));
  }

  /** The ranks and the processes of other jobs are numbered beyond the processes of this one. */
  boolean isGuest(int rankOrProcess) {
    return rankOrProcess >= shape.processLimit();
  }

  int replicas(int ofRank) {
    return isGuest(ofRank) ? guests.get(ofRank).processes.length : shape.replicas(ofRank);
  }

  /** Whether the stream from that rank can pass from one of its replicas to another. */
  boolean mayChangeFeeder(int source) {
    return isGuest(source) ? replicas(source) > 1 : shape.mayHaveTwins(source);
  }

  /** The same for the stream to that rank. */
  boolean mayHandOver(int destination) {
    return isGuest(destination) ? guests.ownReplicas() > 1 : hasTwins;
  }

  /** The process that delivers a rank's messages here, or {@link Membership#NOBODY}. */
  int feederOf(int source) {
    return isGuest(source) ? guests.feederOf(source) : membership.feeder(source, self);
  }

  /** Whether this process feeds {@code receiver} without being asked to. */
  boolean feedsFirst(Peer receiver) {
    return isGuest(receiver.rank)
        ? Guest.firstFeeder(receiver.replica, guests.ownReplicas()) == guests.ownReplica()
        : !hasTwins || membership.firstFeeder(rank, receiver.process) == self;
  }

  /** The peers whose links may hold frames. */
  Peer[] callers() {
    network.progress();
    for (int caller = network.nextCaller();
        caller != Network.NO_CALLER;
        caller = network.nextCaller()) {
      if (isGuest(caller)) {
        guests.onCall(caller);
      } else {
        listenTo(get(caller));
      }
    }
    return callers;
  }

  void listenTo(Peer caller) {
    callers = Arrays.copyOf(callers, callers.length + 1);
    callers[callers.length - 1] = caller;
    caller.hasCalled = true;
  }

  void remove(int process) {
    membership.remove(process);
    isMixed |= shape.isReplicated();
    Peer peer = get(process);
    peer.mute();
    // A rank's last process leaves only when it has finished, and what it sent still counts.
    peer.isIgnored = membership.hasLiveTwin(process);
  }

  /** Forgets all of a process that was removed, since a new one takes its number. */
  void renew(int process) {
    // An old call must not count as the new process's.
    callers = Arrays.stream(callers()).filter(peer -> peer.process != process).toArray(Peer[]::new);
    byProcess[process] = null;
    network.renew(process);
    membership.restore(process);
  }

  /** Ends the job because a peer, authenticated as it is, sent what no Hawser would. */
  JobFailure garbage(int fromRank, String what) {
    return failures.fail("rank " + fromRank + " broke the protocol: it sent " + what);
  }

  /** Whether a notice waits for room in a link. */
  boolean hasNotices() {
    for (Peer peer : byProcess) {
      if (peer != null && peer.hasNotices()) {
        return true;
      }
    }
    return false;
  }

  void silence() {
    isSilent = true;
    for (Peer peer : byProcess) {
      if (peer != null) {
        peer.mute();
      }
    }
  }

  Standstill standstill(long waits) {
    long sent = 0;
    long received = 0;
    int left = 0;
    for (Peer peer : byProcess) {
      if (peer != null && !isGuest(peer.process)) {
        boolean isLive = membership.isLive(peer.process);
        sent += isLive ? peer.framesSent : 0;
        received += isLive ? peer.framesReceived : 0;
        left += isLive ? 0 : 1;
      }
    }
    return new Standstill(waits, sent, received, left);
  }

  FrameCounts frameCounts() {
    long[] sent = new long[shape.processLimit()];
    long[] received = new long[shape.processLimit()];
    for (Peer peer : byProcess) {
      if (peer != null && !isGuest(peer.process)) {
        sent[peer.process] = peer.framesSent;
        received[peer.process] = peer.framesReceived;
      }
    }
    return new FrameCounts(sent, received);
  }
}
