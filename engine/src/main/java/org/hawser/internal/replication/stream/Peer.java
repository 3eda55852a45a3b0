package org.hawser.internal.replication.stream;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.Link;
import org.hawser.internal.transport.RemoteReads;
import org.jspecify.annotations.Nullable;

/**
 * Another process: its link, its frame counts, and the notices that found the link full. A notice
 * is a frame without payload. At most four wait for each message whose payload is outstanding, and
 * between them one of each kind that only states a latest value.
 */
final class Peer extends BlockedWriters.Writer implements Link.FrameCounter {
  private record Notice(int kind, long first, long second, long third) {}

  final int process;
  final int rank;
  final int replica;
  final Link link;

  /** Null unless long payloads may go past the frames. */
  final @Nullable BulkTransfer bulk;

  long framesSent;
  long framesReceived;

  /** Whether its link may be read. */
  boolean hasCalled;

  /** Its frames are counted and dropped: it is dead, and a twin speaks for its rank. */
  boolean isIgnored;

  private final Peers peers;
  private final ArrayDeque<Notice> notices = new ArrayDeque<>(1);
  private boolean isMuted;

  Peer(Peers peers, int process, int rank, int replica, Link link) {
    this.peers = peers;
    this.process = process;
    this.rank = rank;
    this.replica = replica;
    this.link = link;
    this.bulk =
        peers.shape.isProtected() || peers.survivesRanks || process == peers.self
            ? null
            : link.bulk();
  }

  /** Nothing goes to this process from now on. */
  void mute() {
    isMuted = true;
    notices.clear();
  }

  boolean isMuted() {
    return isMuted;
  }

  boolean hasNotices() {
    return !notices.isEmpty();
  }

  @Nullable Frame claim(int kind, int payloadBytes) {
    return isMuted ? null : link.claim(kind, payloadBytes);
  }

  /** Where this process can read a message's payload by itself. */
  long locationOf(Outgoing message) {
    return bulk != null && peers.limits.suitsBulk(message.flags, message.bytes)
        ? message.locationIn(bulk)
        : BulkTransfer.NOWHERE;
  }

  /** Null unless the other process can read a message's payload through a fabric. */
  RemoteReads.@Nullable Exposure expose(Outgoing message) {
    RemoteReads reads =
        peers.limits.suitsBulk(message.flags, message.bytes) ? link.remoteReads() : null;
    MemorySegment payload = reads == null ? null : message.nativePayload();
    return reads == null || payload == null ? null : reads.expose(payload);
  }

  /** With replicas a send may complete through a twin, while this link still needs its payload. */
  boolean sendsInPlace() {
    return !peers.shape.isProtected() && !peers.isMixed && link.sendsInPlace();
  }

  void publish() {
    link.publish();
    framesSent++;
    peers.framesMoved++;
  }

  @Override
  public void add(long sent, long received) {
    framesSent += sent;
    framesReceived += received;
    peers.framesMoved += sent + received;
  }

  void tell(int kind, long number) {
    tell(kind, number, 0, 0);
  }

  /** Sends a notice, in order with the others. */
  void tell(int kind, long first, long second, long third) {
    if (isMuted || (notices.isEmpty() && tryTell(kind, first, second, third))) {
      return;
    }
    if (kind == StreamFrames.ACK || kind == StreamFrames.HELD || kind == StreamFrames.DIGEST) {
      dropOutdated(kind);
    }
    notices.add(new Notice(kind, first, second, third));
    peers.backlog.run(this);
  }

  @Override
  boolean write() {
    for (Notice notice = notices.peek(); notice != null; notice = notices.peek()) {
      if (!tryTell(notice.kind, notice.first, notice.second, notice.third)) {
        return false;
      }
      notices.remove();
    }
    return true;
  }

  /** Twins exchange little but HELD and DIGEST, so an outdated one is among the last two. */
  private void dropOutdated(int kind) {
    Notice last = notices.pollLast();
    if (last == null || last.kind == kind) {
      return;
    }
    Notice before = notices.peekLast();
    if (kind != StreamFrames.ACK && before != null && before.kind == kind) {
      notices.removeLast();
    }
    notices.add(last);
  }

  private boolean tryTell(int kind, long first, long second, long third) {
    Frame frame = link.claim(kind, 0);
    if (frame == null) {
      return false;
    }
    frame.setWord(0, first);
    frame.setWord(1, second);
    frame.setWord(2, third);
    publish();
    return true;
  }
}
