package org.hawser.internal.transport.tcp;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Puts each packet on the rail that will deliver it first, going by what the rails have done. When
 * one goes silent while another answers, what it had under way is sent again on that one. A fabric
 * takes all small packets, since the sockets beside it are {@linkplain SocketRest seldom read}.
 */
final class RailScheduler {
  /** Rails hold this long a queue at least, so that a late turn of the sender leaves none idle. */
  private static final double SHORTEST_QUEUE_NANOS = 8e6;

  /** A longer queue would make a wrong estimate cost more at the end of a message. */
  private static final double LONGEST_QUEUE_NANOS = 100e6;

  private static final long SILENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** A provider may take long to connect, above all when many processes do so at once. */
  private static final long FIRST_ANSWER_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A rail that is too slow to be chosen is tried again for about 1% of the time. */
  private static final int PASSES_PER_TRIAL = 100;

  /** Small packets change rails only for a clear gain, since a change reorders them. */
  private static final double INERTIA = 0.75;

  private static final class Lane {
    final Rail rail;
    final RailMeter meter;
    boolean isUsable;
    double passedOverNanos;

    Lane(Rail rail, boolean isUsable) {
      this.rail = rail;
      this.meter = rail.meter;
      this.isUsable = isUsable;
    }

    double nanosFor(long bytes) {
      return meter.knowsPace() ? bytes * meter.nanosPerByte() : 0;
    }

    double arrivalNanos(int bytes) {
      return meter.roundTripNanos() / 2.0 + nanosFor(meter.bytesUnderWay() + bytes);
    }

    boolean takesLarge() {
      return isUsable && (meter.knowsPace() || meter.bytesUnderWay() < 2L * Packet.MAX_BYTES);
    }
  }

  private final List<Lane> lanes = new ArrayList<>();
  private Lane quickest;
  private @Nullable Lane fabric;

  /** When the peer was last seen to answer on no rail. */
  private long absentNanos;

  RailScheduler(Rail first) {
    quickest = new Lane(first, true);
    lanes.add(quickest);
  }

  /** It is used once it has answered. */
  void add(Rail rail) {
    lanes.add(new Lane(rail, false));
    rail.ping();
  }

  /** One that {@code isAwaited} gets packets before it has answered. */
  void addFabric(FabricRail rail, boolean isAwaited) {
    fabric = new Lane(rail, isAwaited);
    lanes.add(fabric);
    absentNanos = rail.owner.nanoTime();
    rail.ping();
  }

  boolean usesFabric() {
    return fabric != null && fabric.isUsable;
  }

  /** Null while the best rail has enough to do. */
  @Nullable Rail choose(int payloadBytes) {
    return payloadBytes < RailMeter.LARGE_BYTES ? forSmall(payloadBytes) : forLarge(payloadBytes);
  }

  Rail forSmall(int payloadBytes) {
    if (fabric != null && fabric.isUsable) {
      return fabric.rail;
    }
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      if (lane.isUsable
          && lane.arrivalNanos(payloadBytes) < INERTIA * quickest.arrivalNanos(payloadBytes)) {
        quickest = lane;
      }
    }
    return quickest.rail;
  }

  /** A rail that is out of use may keep its packets for good, so it does not count. */
  boolean hasUnwritten() {
    for (int i = 0; i < lanes.size(); i++) {
      if (lanes.get(i).isUsable && lanes.get(i).rail.hasUnwritten()) {
        return true;
      }
    }
    return false;
  }

  /** Finds the rails that have gone silent, and those that are back. */
  void review(long nowNanos) {
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      boolean isDown = lane.rail instanceof FabricRail rail && rail.isDown();
      if (!lane.isUsable) {
        lane.isUsable = lane.rail.isFlushed() && !isDown;
      } else if (isDown) {
        replace(lane, _ -> true);
      } else if (lane.meter.isWaiting()) {
        boolean isConnecting = lane == fabric && lane.rail.stream.acknowledged() == 0;
        long patienceNanos =
            isConnecting ? FIRST_ANSWER_NANOS : SILENCE_NANOS + (long) (4 * lane.arrivalNanos(0));
        long sinceNanos =
            lane == fabric ? silentSince(lane, nowNanos) : lane.meter.waitingSinceNanos();
        if (nowNanos - sinceNanos > patienceNanos) {
          // If no rail has answered lately, it is the peer that is silent.
          replace(lane, heir -> heir.hasAnsweredSince(sinceNanos + patienceNanos / 2));
        }
      }
    }
  }

  /**
   * A peer that starts late or has paused answers on a socket first. To give up a fabric costs more
   * than another rail, so only the time counts in which the peer was there.
   */
  private long silentSince(Lane waiting, long nowNanos) {
    boolean isPeerThere = false;
    for (int i = 0; i < lanes.size(); i++) {
      isPeerThere |= lanes.get(i).meter.hasAnsweredSince(nowNanos - SILENCE_NANOS);
    }
    long sinceNanos = waiting.meter.waitingSinceNanos();
    absentNanos = isPeerThere ? absentNanos : nowNanos;
    return absentNanos - sinceNanos > 0 ? absentNanos : sinceNanos;
  }

  private @Nullable Rail forLarge(int payloadBytes) {
    Lane best = null;
    double queueNanos = SHORTEST_QUEUE_NANOS;
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      if (lane.takesLarge()) {
        best =
            best == null || lane.arrivalNanos(payloadBytes) < best.arrivalNanos(payloadBytes)
                ? lane
                : best;
        // The slowest rail must get its next packet before it has finished the last.
        double needed = Math.min(2.5 * lane.nanosFor(Packet.MAX_BYTES), LONGEST_QUEUE_NANOS);
        queueNanos = Math.max(queueNanos, needed + 2.0 * lane.meter.roundTripNanos());
      }
    }
    if (best == null
        || best.rail.stream.isFull()
        || best.nanosFor(best.meter.bytesUnderWay() - Packet.MAX_BYTES) > queueNanos) {
      return null;
    }
    passOverIdle(best.nanosFor(payloadBytes));
    best.passedOverNanos = 0;
    return best.rail;
  }

  private void passOverIdle(double nanos) {
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      lane.passedOverNanos += lane.meter.bytesUnderWay() == 0 ? nanos : 0;
      if (lane.meter.knowsPace()
          && lane.passedOverNanos > PASSES_PER_TRIAL * lane.nanosFor(2L * Packet.MAX_BYTES)) {
        lane.meter.forgetPace();
      }
    }
  }

  private void replace(Lane silent, Predicate<RailMeter> isAlive) {
    for (Lane heir : lanes) {
      if (heir != silent && heir.isUsable && isAlive.test(heir.meter)) {
        silent.isUsable = false;
        silent.meter.forgetPace();
        quickest = heir;
        silent.rail.stream.takeAllPayloads();
        if (silent.rail instanceof FabricRail rail && !rail.isDown()) {
          rail.onSilent();
        }
        silent.rail.stream.forEachUnacknowledged(packet -> sendAgain(packet, heir.rail));
        return;
      }
    }
  }

  private static void sendAgain(Packet packet, Rail rail) {
    if (packet.role() == Packet.DATA) {
      rail.publish(
          rail.stream.claim(Packet.DATA, 0, packet.payloadBytes()).copy(packet, packet.size()));
    }
  }
}
