package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.process.Lifecycle;
import org.hawser.internal.process.RedundantMode;

/**
 * One process's run of a program. All that it observes goes into a digest, and the digest into all
 * that it sends, so any difference between twins spreads until the {@link Oracle} sees it.
 */
final class Player {
  /** A message starts with its sender's digest, from which the rest follows. */
  static final int MIN_BYTES = Long.BYTES;

  static final int MAX_BYTES = 1200;

  record Sent(long context, int destination, int tag, int bytes, long digest) {}

  /** A receive in the order of posting. It has a {@code result} once the program has seen one. */
  static final class Posted {
    long context;
    int tag;
    byte[] buffer;
    Receive receive;
    Sent result;
    int source;
  }

  final Engine engine;
  final Lifecycle lifecycle;
  final RedundantMode redundant;
  final int rank;
  final int replica;
  final List<Long> observations = new ArrayList<>();
  final List<Long> readings = new ArrayList<>();
  final List<Sent> sent = new ArrayList<>();
  final List<Posted> posted = new ArrayList<>();
  long lastReadingAt;
  String position = "start";

  private final SimulatedProcess process;
  private long digest;

  Player(Simulation simulation, SimulatedProcess process, Engine engine, Lifecycle lifecycle) {

    this.process = process;
    this.engine = engine;
    this.lifecycle = lifecycle;
    this.redundant = new RedundantMode(simulation.shape, process.id, lifecycle);
    this.rank = engine.rank();
    this.replica = simulation.shape.replicaOf(process.id);
    this.digest = rank;
  }

  Simulation simulation() {
    return process.simulation;
  }

  /** Runs each phase on a thread of its own, with a player and contexts of its own. */
  void runAtOnce(List<Phase> phases, long context) {
    List<Player> players = new ArrayList<>();
    List<Runnable> bodies = new ArrayList<>();
    for (Phase phase : phases) {
      Player player = new Player(simulation(), process, engine, lifecycle);
      players.add(player);
      long own = context + ((long) players.size() << 32);
      bodies.add(() -> phase.run(player, own));
    }
    process.runAtOnce(bodies);
    for (Player player : players) {
      sent.addAll(player.sent);
      posted.addAll(player.posted);
      observe(player.digest);
    }
  }

  long digest() {
    return digest;
  }

  long framesSent() {
    return simulation().network.framesFrom(process.id);
  }

  /** The program has learnt something, prints it, and computes for a while. */
  void observe(long value) {
    digest = new SplittableRandom(digest ^ value).nextLong();
    observations.add(value);
    simulation().timeline.note("observed by", process.id, value);
    simulation().oracle.onOutput(process.id);
    simulation().onProgress();
    process.compute();
  }

  long readClock() {
    long reading = engine.nanoTime();
    simulation().oracle.onClock(process.id, readings.size(), reading);
    readings.add(reading);
    lastReadingAt = simulation().timeline.now();
    return reading;
  }

  void crashSoon() {
    simulation().timeline.after(simulation().timeline.delay(20), () -> simulation().crash(process));
  }

  /** Crashes at the first instant at which {@code condition} holds. */
  void crashWhen(BooleanSupplier condition) {
    simulation()
        .timeline
        .after(
            1,
            () -> {
              if (condition.getAsBoolean()) {
                simulation().crash(process);
              } else {
                crashWhen(condition);
              }
            });
  }

  /** A communicator of all ranks, whose traffic is apart from that of any other context. */
  CommState everyone(long context) {
    WorldState world = new WorldState(engine, context);
    return new CommState(world, context, world.everyone().group(), null).duplicate();
  }

  void compute() {
    process.compute();
  }

  /** The program has run to its end, and now finalizes or just exits. */
  void end(boolean finalizes) {
    position = "end";
    if (finalizes) {
      lifecycle.finish();
    } else {
      process.exit();
    }
    process.hasFinished = true;
  }

  Operation send(long context, int destination, int tag, int bytes, boolean synchronous) {
    sent.add(new Sent(context, destination, tag, bytes, digest));
    return engine.startSend(
        context, destination, tag, synchronous, fill(digest, bytes), 0, Layout.CONTIGUOUS, bytes);
  }

  /** Twins whose data are not compared may serialize objects to different lengths. */
  int extraObjectBytes() {
    return simulation().checksTwins ? 0 : replica * 9;
  }

  /** The element count gives the part that twins have in common. */
  Operation sendObjects(long context, int destination, int tag, int bytes, boolean synchronous) {
    sent.add(new Sent(context, destination, tag, bytes, digest));
    int eagerBytes = simulation().limits.eagerBytes();
    int length = bytes + extraObjectBytes();
    byte[] serialized =
        Arrays.copyOf(
            fill(digest, bytes), bytes > eagerBytes ? length : Math.min(length, eagerBytes));
    return engine.startSendObjects(context, destination, tag, synchronous, serialized, bytes);
  }

  Posted receive(long context, int source, int tag, boolean objects) {
    Posted entry = newPosted(context, tag);
    entry.receive =
        objects
            ? engine.startReceiveObjects(context, source, tag)
            : engine.startReceive(
                context, source, tag, entry.buffer, 0, Layout.CONTIGUOUS, MAX_BYTES);
    return entry;
  }

  /** Call straight after the claiming probe, which takes the receive's place in the order. */
  Posted receive(long context, int tag, Probed claimed) {
    Posted entry = newPosted(context, tag);
    compute();
    entry.receive =
        claimed.holdsObjects()
            ? engine.startReceiveObjects(claimed)
            : engine.startReceive(claimed, entry.buffer, 0, Layout.CONTIGUOUS, MAX_BYTES);
    return entry;
  }

  /** Reads a receive that the engine has said is complete. */
  void take(Posted entry) {
    Receive receive = entry.receive;
    assertThat(receive.error()).isNull();
    if (receive.isCancelled()) {
      assertThat(entry.buffer).containsOnly(0);
      observe(-1);
      return;
    }
    int bytes = receive.holdsObjects() ? receive.elements() : (int) receive.bytes();
    byte[] data =
        Arrays.copyOf(receive.holdsObjects() ? receive.serialized() : entry.buffer, bytes);
    long theirs = ByteBuffer.wrap(data).getLong();
    assertThat(data).isEqualTo(fill(theirs, bytes));
    entry.source = receive.source();
    entry.result = new Sent(entry.context, rank, receive.tag(), bytes, theirs);
    engine.recycle(receive);
    observe(theirs + entry.source);
  }

  void awaitAndTake(Posted entry) {
    engine.await(entry.receive);
    take(entry);
  }

  void awaitSend(Operation send) {
    engine.await(send);
    engine.recycle(send);
  }

  private Posted newPosted(long context, int tag) {
    Posted entry = new Posted();
    entry.context = context;
    entry.tag = tag;
    entry.buffer = new byte[MAX_BYTES];
    posted.add(entry);
    return entry;
  }

  private static byte[] fill(long digest, int bytes) {
    byte[] data = new byte[bytes];
    new SplittableRandom(digest).nextBytes(data);
    ByteBuffer.wrap(data).putLong(digest);
    return data;
  }
}
