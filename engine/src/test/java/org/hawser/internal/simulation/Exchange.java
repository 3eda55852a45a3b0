package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.internal.core.match.Engine.ANY_SOURCE;
import static org.hawser.internal.core.match.Engine.ANY_TAG;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.replication.stream.Limits;
import org.hawser.internal.simulation.Player.Posted;

/**
 * Random messages between all ranks, taken by a mix of named and wildcard receives, probes and
 * cancels, and completed by the wait and test families.
 *
 * <p>It cannot deadlock: a rank starts all its sends before it waits for anything, and asks only
 * for a pattern that more messages fit than its earlier receives could take.
 */
final class Exchange implements Phase {
  private static final int TAGS = 3;

  private record Message(int source, int destination, int tag, int bytes, boolean synchronous) {}

  private record Pattern(int source, int tag) {
    boolean overlaps(int otherSource, int otherTag) {
      return (source == otherSource || source == ANY_SOURCE || otherSource == ANY_SOURCE)
          && (tag == otherTag || tag == ANY_TAG || otherTag == ANY_TAG);
    }
  }

  private final List<Message> messages = new ArrayList<>();
  private final int ranks;
  private final long seed;
  private final boolean objects;

  Exchange(SplittableRandom random, int ranks, Limits limits) {
    this.ranks = ranks;
    this.seed = random.nextLong();
    this.objects = random.nextInt(5) == 0;
    int busiest = random.nextInt(ranks);
    for (int count = 2 + random.nextInt(20); count > 0; count--) {
      messages.add(
          new Message(
              random.nextInt(ranks),
              random.nextBoolean() ? busiest : random.nextInt(ranks),
              random.nextInt(TAGS),
              Program.randomSize(random, limits),
              random.nextInt(6) == 0));
    }
  }

  @Override
  public void run(Player player, long context) {
    new Run(player, context).execute();
  }

  private final class Run {
    private final Player player;
    private final Engine engine;
    private final long context;
    private final SplittableRandom random;
    private final List<Message> inbound;
    private final List<Pattern> asked = new ArrayList<>();
    private final List<Operation> operations = new ArrayList<>();

    /** Beside {@link #operations}; null for a send. */
    private final List<Posted> receives = new ArrayList<>();

    Run(Player player, long context) {
      this.player = player;
      this.engine = player.engine;
      this.context = context;
      // What the program has seen steers what it does next.
      this.random = new SplittableRandom(seed + player.digest());
      this.inbound = messages.stream().filter(m -> m.destination == player.rank).toList();
    }

    void execute() {
      for (Message message : messages) {
        if (message.source == player.rank) {
          send(message);
        }
        if (asked.size() < inbound.size() && random.nextInt(8) == 0) {
          keep(post(nextPattern()));
        }
      }
      while (asked.size() < inbound.size()) {
        receive(nextPattern());
      }
      completeAll();
    }

    private void send(Message m) {
      operations.add(
          objects
              ? player.sendObjects(context, m.destination, m.tag, m.bytes, m.synchronous)
              : player.send(context, m.destination, m.tag, m.bytes, m.synchronous));
      receives.add(null);
      player.compute();
    }

    private Pattern nextPattern() {
      Pattern pattern = new Pattern(ANY_SOURCE, ANY_TAG);
      for (int attempt = 0; attempt < 6; attempt++) {
        Pattern candidate =
            new Pattern(
                random.nextInt(4) == 0 ? ANY_SOURCE : random.nextInt(ranks),
                random.nextInt(3) == 0 ? ANY_TAG : random.nextInt(TAGS));
        if (inbound.stream().filter(m -> candidate.overlaps(m.source, m.tag)).count()
            > asked.stream().filter(p -> candidate.overlaps(p.source, p.tag)).count()) {
          pattern = candidate;
          break;
        }
      }
      asked.add(pattern);
      return pattern;
    }

    private void receive(Pattern pattern) {
      switch (random.nextInt(7)) {
        case 0, 1 -> player.awaitAndTake(post(pattern));
        case 2, 3 -> keep(probeAndPost(pattern));
        case 4 -> cancelAndPost(pattern);
        default -> keep(post(pattern));
      }
    }

    private Posted post(Pattern pattern) {
      return player.receive(context, pattern.source, pattern.tag, objects);
    }

    private Posted probeAndPost(Pattern pattern) {
      boolean claims = random.nextBoolean();
      Probed found =
          random.nextBoolean() ? engine.probe(context, pattern.source, pattern.tag, claims) : null;
      int polls = 0;
      for (; found == null; polls++) {
        found = engine.probe(context, pattern.source, pattern.tag, claims, false, Engine.NEVER);
      }
      assertThat(pattern.overlaps(found.source(), found.tag())).isTrue();
      player.observe(polls + 1000 * (found.source() + found.bytes() + found.elements()));
      return claims
          ? player.receive(context, pattern.tag, found)
          : player.receive(context, found.source(), pattern.tag, objects);
    }

    private void cancelAndPost(Pattern pattern) {
      Posted first = post(pattern);
      player.compute();
      engine.cancel(first.receive);
      player.awaitAndTake(first);
      if (first.result == null) {
        keep(post(pattern));
      }
    }

    private void keep(Posted receive) {
      operations.add(receive.receive);
      receives.add(receive);
    }

    private void completeAll() {
      Operation[] pending = operations.toArray(Operation[]::new);
      int style = random.nextInt(5);
      if (style == 0) {
        engine.awaitAll(pending);
      }
      int polls = 0;
      while (style == 1 && !engine.testAll(pending)) {
        polls++;
      }
      for (int done = 0; done < pending.length; done++) {
        int index = style == 2 ? engine.awaitAny(pending) : style == 3 ? Engine.NONE : done;
        for (; index == Engine.NONE; polls++) {
          index = engine.testAny(pending, 0);
        }
        while (style == 4 && !engine.test(pending[index])) {
          polls++;
        }
        pending[index] = null;
        player.observe(index + 100L * polls);
        if (receives.get(index) != null) {
          player.take(receives.get(index));
        }
      }
    }
  }
}
