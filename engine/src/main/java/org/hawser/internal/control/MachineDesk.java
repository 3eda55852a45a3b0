package org.hawser.internal.control;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.hawser.internal.control.ControlMessage.Machine;
import org.hawser.internal.control.ControlMessage.Machines;
import org.hawser.internal.control.ControlMessage.WhichMachine;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.job.JobShape;

/**
 * The job's register of machine words. A process gets only those that it asks for, each with the
 * run of ranks that are known to share it, so like machines cost few messages.
 */
final class MachineDesk {
  private final JobShape shape;
  private final Coordinator.Effects effects;
  private final int[] wordByRank;
  private final BitSet settled = new BitSet();
  private final Map<Integer, BitSet> askersByRank = new HashMap<>();

  MachineDesk(JobShape shape, Coordinator.Effects effects) {
    this.shape = shape;
    this.effects = effects;
    this.wordByRank = new int[shape.ranks()];
  }

  void onMessage(int sender, ControlMessage message) {
    if (message instanceof Machine machine) {
      publish(shape.rankOf(sender), machine.word());
    } else if (message instanceof WhichMachine question
        && question.rank() >= 0
        && question.rank() < shape.ranks()) {
      askersByRank.computeIfAbsent(question.rank(), _ -> new BitSet()).set(sender);
      answer(question.rank());
    }
  }

  /** The rank's last process has ended, so nobody may wait for its word. */
  void onLeft(int rank) {
    settled.set(rank);
    answer(rank);
  }

  private void publish(int rank, int word) {
    String flaw = MachineWord.flawOfProcess(word);
    if (flaw != null) {
      effects.fail(MachineWord.describeFlaw(word, rank, flaw));
    } else if (settled.get(rank) && wordByRank[rank] != word) {
      effects.fail(
          "the replicas of rank %d have unlike representations, %s and %s: place them on like machines, or give --repr"
              .formatted(rank, MachineWord.format(wordByRank[rank]), MachineWord.format(word)));
    } else {
      wordByRank[rank] = word;
      settled.set(rank);
      answer(rank);
    }
  }

  private void answer(int rank) {
    BitSet askers = settled.get(rank) ? askersByRank.remove(rank) : null;
    if (askers != null) {
      int end = rank + 1;
      while (settled.get(end) && wordByRank[end] == wordByRank[rank]) {
        end++;
      }
      Machines run = new Machines(rank, end, wordByRank[rank]);
      askers.stream().forEach(asker -> effects.send(asker, run));
    }
  }
}
