package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.hawser.internal.core.collective.Collectives;
import org.hawser.internal.core.collective.Span;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Items;
import org.hawser.internal.core.comm.PointToPoint;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.comm.Resilience;
import org.hawser.internal.core.comm.SendMode;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.core.match.Counter;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.job.JobShape;
import org.junit.jupiter.api.Test;

/**
 * A program that revokes, agrees and shrinks until it has done its steps, while ranks die in each
 * of those calls. {@code -Dsimulation.seeds=N} runs more seeds.
 */
class UlfmTest {
  private static final int SEEDS = 300;
  private static final int STEPS = 4;

  private enum Call {
    WORK,
    REVOKE,
    AGREE,
    SHRINK
  }

  @Test
  void survivorsAgreeWhoeverDiesInWhicheverCall() {
    Map<Call, Integer> deaths = new EnumMap<>(Call.class);
    long count = Seeds.orFirst(SEEDS).count();
    long withdrawals = Seeds.orFirst(SEEDS).map(seed -> new Run(seed, deaths).check()).sum();
    System.out.printf(
        "%d seeds passed; ranks died in %s; %d twins withdrew%n", count, deaths, withdrawals);
    for (Call call : count < SEEDS ? new Call[0] : Call.values()) {
      assertThat(deaths.get(call)).as("deaths in %s", call).isGreaterThan(SEEDS / 20);
    }
  }

  private static final class Run {
    private final long seed;
    private final SplittableRandom random;
    private final JobShape shape;
    private final Map<Call, Integer> deaths;

    /** What each finisher has agreed on and shrunk to, in order. */
    private final Map<Player, List<String>> histories = new LinkedHashMap<>();

    private final Set<String> shrunk = new HashSet<>();
    private final BitSet doomed = new BitSet();

    Run(long seed, Map<Call, Integer> deaths) {
      this.seed = seed;
      this.deaths = deaths;
      this.random = new SplittableRandom(seed);
      int most = random.nextInt(3) == 0 ? 1 + random.nextInt(3) : 1;
      this.shape =
          new JobShape(
              random.ints(3 + random.nextInt(7), Math.max(1, most - 1), most + 1).toArray(),
              false,
              true);
    }

    /** Returns how many twins withdrew. */
    int check() {
      Simulation simulation = Simulation.run(seed, shape, player -> new Solver(player).solve());
      List<List<String>> ofSurvivors =
          histories.entrySet().stream()
              .filter(each -> !doomed.get(each.getKey().rank))
              .map(Map.Entry::getValue)
              .toList();
      assertThat(ofSurvivors)
          .as("seed %d", seed)
          .allMatch(history -> history.equals(ofSurvivors.getFirst()));
      for (int rank = 0; rank < shape.ranks() && simulation.withdrawals == 0; rank++) {
        int survivor = rank;
        assertThat(
                doomed.get(rank)
                    || histories.keySet().stream().anyMatch(player -> player.rank == survivor))
            .as("seed %d: rank %d has finished", seed, rank)
            .isTrue();
      }
      return simulation.withdrawals;
    }

    private final class Solver {
      private final Player player;
      private final List<String> history = new ArrayList<>();
      private CommState comm;

      Solver(Player player) {
        this.player = player;
        this.comm = new WorldState(player.engine, seed).everyone();
      }

      void solve() {
        for (int step = 0; step < STEPS; ) {
          int number = step;
          boolean hasWorked = attempt(Call.WORK, () -> work(number));
          // Some steps are broken off although nothing has failed.
          boolean isSpoilt =
              history.size() < 6
                  && new SplittableRandom(seed + history.size()).nextInt(4 * comm.size())
                      == comm.rank();
          if (!hasWorked || isSpoilt) {
            attempt(Call.REVOKE, () -> comm.resilience().revoke());
          }
          int[] flag = {0};
          int own = hasWorked && !isSpoilt ? -1 : ~(1 << player.rank);
          boolean isWhole =
              attempt(
                  Call.AGREE,
                  () -> comm.resilience().agree(own, all -> flag[0] = all).await(player.engine));
          history.add("agreed on " + flag[0] + (isWhole ? "" : " with a failure"));
          assertThat(flag[0] & ~own).as("its own flag counts").isZero();
          if (isWhole && flag[0] == -1) {
            step++;
          } else {
            shrink();
          }
        }
        long left = player.engine.read(Counter.UNEXPECTED_MESSAGES);
        // A rank that died in a shrink may have sent on a communicator that no other has made.
        if (shrunk.stream().allMatch(history::contains)) {
          assertThat(left).as("messages left behind").isZero();
        }
        histories.put(player, history);
        player.end(true);
      }

      private void shrink() {
        Resilience old = comm.resilience();
        old.revoke();
        assertThat(attempt(Call.SHRINK, () -> old.shrink(made -> comm = made).await(player.engine)))
            .isTrue();
        history.add(
            "shrunk to " + Arrays.toString(comm.group().engineRanks()) + " as " + comm.context());
        shrunk.add(history.getLast());
      }

      /** Long and short messages, wildcards, probes, and collectives of both kinds. */
      private void work(int step) {
        PointToPoint messenger = comm.messenger();
        int next = (comm.rank() + 1) % comm.size();
        int previous = (comm.rank() + comm.size() - 1) % comm.size();
        long[] out = new long[step % 2 == 0 ? 2 : 100];
        long[] in = new long[out.length];
        Arrays.fill(out, comm.context() + comm.rank());
        if (step < 2) {
          messenger.sendAndReceive(
              itemsOf(out),
              next,
              step,
              itemsOf(in),
              step == 0 ? previous : Engine.ANY_SOURCE,
              step);
        } else {
          RequestState send = messenger.startSend(SendMode.SYNCHRONOUS, itemsOf(out), next, step);
          messenger.probe(step == 2 ? Engine.ANY_SOURCE : previous, step, true, false);
          messenger.receive(Engine.ANY_SOURCE, step, in, 0, Layout.CONTIGUOUS, 8L * in.length);
          send.await(player.engine);
        }
        assertThat(in).containsOnly(comm.context() + previous);

        Arrays.fill(out, 1L << player.rank);
        Collectives collectives =
            step % 3 == 0 ? comm.team().nonBlocking() : comm.team().blocking();
        Operation sum =
            collectives.allreduce(
                Span.of(out, 0, out.length, Types.LONG),
                Span.of(in, 0, in.length, Types.LONG),
                Types.LONG,
                PredefinedOp.SUM);
        new RequestState(sum).await(player.engine);
        assertThat(in)
            .containsOnly(
                Arrays.stream(comm.group().engineRanks()).mapToLong(rank -> 1L << rank).sum());
      }

      private boolean attempt(Call call, Runnable body) {
        player.position = call + " after " + history;
        mayDieIn(call);
        ErrorClass outcome = null;
        try {
          body.run();
        } catch (MpiError e) {
          outcome = e.errorClass();
          assertThat(outcome).as("%s", e).isIn(ErrorClass.PROC_FAILED, ErrorClass.REVOKED);
        }
        player.observe(outcome == null ? 0 : outcome.code());
        return outcome == null;
      }

      /** The first member chairs agreements, so its death is the harder case. */
      private void mayDieIn(Call call) {
        int odds =
            (call == Call.WORK || call == Call.AGREE ? 8 : 3)
                * (comm.rank() == 0 ? 1 : comm.size());
        if (doomed.get(player.rank)
            || doomed.cardinality() + 1 == shape.ranks()
            || random.nextInt(odds * shape.replicas(player.rank)) != 0) {
          return;
        }
        Simulation simulation = player.simulation();
        boolean sparesOne = shape.replicas(player.rank) > 1 && random.nextBoolean();
        doomed.set(player.rank);
        deaths.merge(call, sparesOne ? 0 : 1, Integer::sum);
        for (int replica = 0;
            replica < shape.replicas(player.rank) - (sparesOne ? 1 : 0);
            replica++) {
          SimulatedProcess victim = simulation.processes[shape.process(player.rank, replica)];
          simulation.timeline.after(
              1 + random.nextInt(call == Call.REVOKE ? 3 : 60), () -> simulation.crash(victim));
        }
      }
    }
  }

  private static Items itemsOf(long[] values) {
    return Items.of(values, 0, values.length, Types.LONG);
  }
}
