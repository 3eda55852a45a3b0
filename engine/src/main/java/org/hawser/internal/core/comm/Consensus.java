package org.hawser.internal.core.comm;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.hawser.internal.core.match.Incidents;
import org.jspecify.annotations.Nullable;

/**
 * Gives all survivors of a communicator one result, whoever fails meanwhile. Under the engine's
 * lock.
 *
 * <p>The first member that has not failed is the <em>chair</em>. Each other sends it a vote, and
 * again to the next chair if it fails. The chair merges the votes of all live members and announces
 * the result. A chair that fails may have told only some, so a later one also asks everybody, and
 * takes over a result that anyone has. Nobody listens to a member once it knows of its failure, so
 * who has voted to a chair can no longer get another result from an earlier one.
 *
 * <pre>
 * | VOTE, QUESTION or RESULT | context: 8 | number of the agreement: 8 | a ballot, but for a question |
 * </pre>
 */
final class Consensus {
  /** For so many communicators the last result is kept, for members that have missed it. */
  private static final int REMEMBERED = 1 << 16;

  private static final int NOBODY = -1;

  private record Key(long context, long number) {
    Key plus(int step) {
      return new Key(context, number + step);
    }
  }

  private record Outcome(long number, Ballot result) {}

  /** Votes and questions may come before this member has joined. */
  private static final class Round {
    final Key key;
    final Map<Integer, Ballot> votes = new LinkedHashMap<>();
    final Set<Integer> askers = new LinkedHashSet<>();
    int[] members = {};
    @Nullable Consumer<Ballot> listener;
    int chair = NOBODY;

    Round(Key key) {
      this.key = key;
    }
  }

  private final Incidents incidents;
  private final int self;
  private final Map<Key, Round> open = new LinkedHashMap<>();
  private final LinkedHashMap<Long, Outcome> lastByContext = new LinkedHashMap<>();

  Consensus(Incidents incidents, int self) {
    this.incidents = incidents;
    this.self = self;
  }

  /** All members give the same {@code members}, and count their agreements alike. */
  void join(long context, long number, int[] members, Ballot vote, Consumer<Ballot> listener) {
    Round round = open.computeIfAbsent(new Key(context, number), Round::new);
    round.members = members;
    round.listener = listener;
    round.votes.put(self, vote);
    advance(round);
  }

  void onFailure() {
    for (Round round : List.copyOf(open.values())) {
      if (open.containsKey(round.key)) {
        advance(round);
      }
    }
  }

  void onBulletin(int source, byte kind, ByteBuffer bulletin) {
    Key key = new Key(bulletin.getLong(), bulletin.getLong());
    Outcome last = lastByContext.get(key.context);
    if (last != null && key.number <= last.number) {
      // Who has joined a later agreement has had the result of an earlier one.
      if (kind != Bulletins.RESULT && key.number == last.number) {
        incidents.post(source, encode(Bulletins.RESULT, key, last.result));
      }
      return;
    }
    Round round = open.computeIfAbsent(key, Round::new);
    if (kind == Bulletins.QUESTION) {
      round.askers.add(source);
    } else if (kind == Bulletins.VOTE) {
      round.votes.put(source, Ballot.read(bulletin));
      advance(round);
    } else if (round.listener != null) {
      conclude(round, Ballot.read(bulletin));
    }
  }

  /** A communicator's agreements run in turn, so that only the last result can still be missed. */
  private void advance(Round round) {
    Round earlier = open.get(round.key.plus(-1));
    if (round.listener == null || (earlier != null && earlier.listener != null)) {
      return;
    }
    int first = 0;
    while (incidents.hasFailed(round.members[first])) {
      first++;
    }
    if (round.members[first] != round.chair) {
      round.chair = round.members[first];
      if (round.chair != self) {
        incidents.post(round.chair, encode(Bulletins.VOTE, round.key, round.votes.get(self)));
      } else if (first > 0) {
        tell(Arrays.stream(round.members), encode(Bulletins.QUESTION, round.key, null));
      }
    }
    if (round.chair == self
        && round.votes.size() + incidents.failedCount() >= round.members.length) {
      count(round);
    }
  }

  private void count(Round round) {
    BitSet failed = new BitSet();
    for (int member = 0; member < round.members.length; member++) {
      if (incidents.hasFailed(round.members[member])) {
        failed.set(member);
      } else if (!round.votes.containsKey(round.members[member])) {
        return;
      }
    }
    Ballot merged = round.votes.values().stream().reduce(Ballot::with).orElseThrow();
    conclude(round, merged.with(new Ballot(-1, failed, merged.acknowledged())));
  }

  private void conclude(Round round, Ballot result) {
    open.remove(round.key);
    lastByContext.putLast(round.key.context, new Outcome(round.key.number, result));
    if (lastByContext.size() > REMEMBERED) {
      lastByContext.pollFirstEntry();
    }
    round.askers.addAll(round.votes.keySet());
    tell(
        round.chair == self
            ? Arrays.stream(round.members)
            : round.askers.stream().mapToInt(asker -> asker),
        encode(Bulletins.RESULT, round.key, result));
    requireNonNull(round.listener).accept(result);
    Round next = open.get(round.key.plus(1));
    if (next != null) {
      advance(next);
    }
  }

  private void tell(IntStream members, byte[] bulletin) {
    members
        .filter(member -> member != self && !incidents.hasFailed(member))
        .forEach(member -> incidents.post(member, bulletin));
  }

  private static byte[] encode(byte kind, Key key, @Nullable Ballot ballot) {
    byte[] body = ballot == null ? new byte[0] : ballot.encode();
    return ByteBuffer.allocate(1 + 2 * Long.BYTES + body.length)
        .put(kind)
        .putLong(key.context)
        .putLong(key.number)
        .put(body)
        .array();
  }
}
