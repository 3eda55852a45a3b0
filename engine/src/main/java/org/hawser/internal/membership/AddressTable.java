package org.hawser.internal.membership;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.CallMe;
import org.hawser.internal.wire.ControlMessage.Listening;
import org.hawser.internal.wire.ControlMessage.Locate;
import org.hawser.internal.wire.ControlMessage.Located;

/** The job's register of addresses. A process gets only those that it asks for. */
final class AddressTable {
  private final Membership membership;
  private final JobShape shape;
  private final Coordinator.Effects effects;
  private final Map<Integer, Located> known = new HashMap<>();
  private final Map<Integer, BitSet> askersByProcess = new HashMap<>();

  /** The processes that wait for their twins before they deal with other jobs. */
  private final BitSet connecting = new BitSet();

  AddressTable(Membership membership, Coordinator.Effects effects) {
    this.membership = membership;
    this.shape = membership.view().shape();
    this.effects = effects;
  }

  void onMessage(int sender, ControlMessage message) {
    if (message instanceof Listening listening) {
      known.put(sender, new Located(sender, listening.endpoint()));
      answer(sender);
    } else if (message instanceof Locate locate && shape.exists(locate.process())) {
      askersByProcess.computeIfAbsent(locate.process(), _ -> new BitSet()).set(sender);
      answer(locate.process());
    } else if (message instanceof ControlMessage.Connecting && known.containsKey(sender)) {
      connecting.set(sender);
      answerTwinsOf(sender);
    } else if (message instanceof CallMe request && known.containsKey(request.process())) {
      effects.send(request.process(), new CallMe(sender, request.purpose()));
    }
  }

  void forget(int process) {
    known.remove(process);
  }

  /** If all that live are waiting. Call it also when {@code process} has left. */
  void answerTwinsOf(int process) {
    if (connecting.isEmpty()) {
      return;
    }
    int[] twins =
        Arrays.stream(membership.view().chainOf(shape.rankOf(process)))
            .filter(membership::isLive)
            .sorted()
            .toArray();
    if (Arrays.stream(twins).allMatch(connecting::get)) {
      List<byte[]> endpoints =
          Arrays.stream(twins)
              .mapToObj(twin -> requireNonNull(known.get(twin)).endpoint())
              .toList();
      for (int twin : twins) {
        connecting.clear(twin);
        effects.send(twin, new ControlMessage.Twins(endpoints));
      }
    }
  }

  private void answer(int process) {
    Located located = known.get(process);
    BitSet askers = located == null ? null : askersByProcess.remove(process);
    if (located != null && askers != null) {
      askers.stream().forEach(asker -> effects.send(asker, located));
    }
  }
}
