package org.hawser.internal.runtime.cpus;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.hawser.internal.runtime.NumberLists;

/** How a process gets its CPUs, from its seat: its number among the processes of its host. */
public sealed interface CpuRule {
  CpuRule UNBOUND = new Unbound();

  /**
   * None if the process stays unbound. Throws, in words for the user, if the host does not fit.
   *
   * @param seats how many the host has
   */
  BitSet cpusOf(CpuTopology host, int seat, int seats) throws IOException;

  record Unbound() implements CpuRule {
    @Override
    public BitSet cpusOf(CpuTopology host, int seat, int seats) {
      return new BitSet();
    }
  }

  /** So many units in a row, as in {@code core:2}. */
  record Stretch(CpuUnit unit, int count) {
    public static final Stretch WHOLE = new Stretch(CpuUnit.MACHINE, 1);
  }

  /**
   * Deals the seats out to the host's stretches, and binds each within the one that it got.
   *
   * @param spread the stretches
   * @param run how many seats in a row go to one; 0 for as many as spread all seats evenly
   * @param target what a process is bound to
   * @param isImplied whether nobody asked to bind, so nothing is if the host has more seats than
   *     cores
   */
  record Dealt(Stretch spread, int run, Stretch target, boolean isImplied) implements CpuRule {
    @Override
    public BitSet cpusOf(CpuTopology host, int seat, int seats) throws IOException {
      BitSet cpus = new BitSet();
      CpuUnit smallest = target.unit == CpuUnit.HWTHREAD ? CpuUnit.HWTHREAD : CpuUnit.CORE;
      if (isImplied && seats > host.all(smallest).size()) {
        return cpus;
      }
      List<BitSet> units = host.all(spread.unit);
      int stretches = Math.max(1, units.size() / spread.count);
      int stretch = 0;
      int turn = seat;
      if (run > 0) {
        stretch = seat / run % stretches;
        turn = seat % run + seat / run / stretches * run;
      } else {
        for (;
            stretch < stretches - 1 && turn >= Math.ceilDiv(seats - stretch, stretches);
            stretch++) {
          turn -= Math.ceilDiv(seats - stretch, stretches);
        }
      }
      BitSet home = new BitSet();
      units.stream().skip((long) stretch * spread.count).limit(spread.count).forEach(home::or);
      List<BitSet> targets = host.touching(home, target.unit);
      for (int i = 0; i < Math.min(target.count, targets.size()); i++) {
        cpus.or(targets.get((int) (((long) turn * target.count + i) % targets.size())));
      }
      return cpus;
    }
  }

  /** Applies {@code rule} as if the host had only the units with these numbers. */
  record Confined(BitSet numbers, CpuUnit unit, Dealt rule) implements CpuRule {
    @Override
    public BitSet cpusOf(CpuTopology host, int seat, int seats) throws IOException {
      CpuTopology part = host.only(numbers, unit);
      BitSet cpus = rule.cpusOf(part, seat, seats);
      return cpus.isEmpty() ? part.allowed() : cpus;
    }
  }

  /**
   * The cores that a rankfile names.
   *
   * @param sockets for each set of {@code cores}, the socket within which it counts, or -1
   * @param cores an empty set stands for all
   */
  record Named(List<Integer> sockets, List<BitSet> cores, CpuUnit unit) implements CpuRule {
    @Override
    public BitSet cpusOf(CpuTopology host, int seat, int seats) throws IOException {
      BitSet cpus = new BitSet();
      for (int i = 0; i < sockets.size(); i++) {
        int socket = sockets.get(i);
        BitSet home = host.allowed();
        if (socket >= 0) {
          BitSet number = new BitSet();
          number.set(socket);
          home = host.only(number, CpuUnit.SOCKET).allowed();
        }
        String owner = socket < 0 ? "the host" : "socket " + socket;
        cpus.or(
            cores.get(i).isEmpty()
                ? home
                : CpuTopology.pick(host.touching(home, unit), cores.get(i), unit, owner));
      }
      return cpus;
    }
  }

  /** The operating system's CPUs for each seat. Further seats are unbound. */
  record Listed(List<BitSet> cpusBySeat) implements CpuRule {
    @Override
    public BitSet cpusOf(CpuTopology host, int seat, int seats) throws IOException {
      return seat < cpusBySeat.size() ? allowed(cpusBySeat.get(seat), host) : new BitSet();
    }
  }

  /**
   * Divides CPUs evenly. With more shares than CPUs, the seats take them in turn.
   *
   * @param cpus the operating system's numbers; none for all
   */
  record Divided(BitSet cpus, int shares) implements CpuRule {
    @Override
    public BitSet cpusOf(CpuTopology host, int seat, int seats) throws IOException {
      int[] all = (cpus.isEmpty() ? host.allowed() : allowed(cpus, host)).stream().toArray();
      int share = Math.max(1, all.length / shares);
      int first = seat % shares * share % all.length;
      BitSet own = new BitSet();
      Arrays.stream(all, first, first + share).forEach(own::set);
      return own;
    }
  }

  private static BitSet allowed(BitSet cpus, CpuTopology host) throws IOException {
    for (int cpu : cpus.stream().toArray()) {
      if (!host.allowed().get(cpu)) {
        throw new IOException(
            "CPU "
                + cpu
                + " is not among those that the job may use, "
                + NumberLists.format(host.allowed()));
      }
    }
    return cpus;
  }
}
