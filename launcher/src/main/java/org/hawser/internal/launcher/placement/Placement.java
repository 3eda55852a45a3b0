package org.hawser.internal.launcher.placement;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.launcher.program.UsageException;

/** Which host each process of a job runs on. */
public final class Placement {
  private final JobShape shape;
  private final List<Machine> machines;
  private final int[] hostByProcess;

  private Placement(JobShape shape, List<Machine> machines, int[] hostByProcess) {
    this.shape = shape;
    this.machines = machines;
    this.hostByProcess = hostByProcess;
  }

  /** {@code -ppn}: the same hosts with that many slots each, or as many as their limit allows. */
  public static List<Machine> withRanksPerHost(List<Machine> machines, int ranks) {
    return machines.stream().map(host -> host.withSlots(Math.min(ranks, host.maxSlots()))).toList();
  }

  /** The number of ranks when {@code -np} is not given. */
  public static int totalSlots(List<Machine> machines) {
    return Math.clamp(machines.stream().mapToLong(Machine::slots).sum(), 0, Integer.MAX_VALUE);
  }

  /** Places a job on {@code machines}, which are distinct. */
  public static Placement of(JobShape shape, List<Machine> machines, MapBy order)
      throws UsageException {
    long room = machines.stream().mapToLong(Machine::maxSlots).sum();
    if (shape.ranks() > room) {
      throw new UsageException(
          "the job has " + shape.ranks() + " ranks, but the hosts' max_slots allow " + room);
    }
    int[] homes = placeRanks(shape.ranks(), machines, order);
    int[] hostByProcess = new int[shape.processLimit()];
    Clusters clusters = new Clusters(machines);
    for (int rank = 0; rank < shape.ranks(); rank++) {
      int[] tour = clusters.tour(homes[rank], Math.min(shape.replicas(rank), machines.size()));
      for (int replica = 0; replica < shape.replicas(rank); replica++) {
        hostByProcess[shape.process(rank, replica)] = tour[replica % tour.length];
      }
    }
    return new Placement(shape, List.copyOf(machines), hostByProcess);
  }

  /** When all slots are taken, they are dealt again among the hosts that are below their limit. */
  private static int[] placeRanks(int ranks, List<Machine> machines, MapBy order) {
    int[] homes = new int[ranks];
    int[] taken = new int[machines.size()];
    Queue<Integer> thisRound = new ArrayDeque<>();
    for (int rank = 0; rank < ranks; rank++) {
      if (thisRound.isEmpty()) {
        for (int host = 0; host < taken.length; host++) {
          if (taken[host] < machines.get(host).maxSlots()) {
            thisRound.add(host);
          }
        }
      }
      int host = thisRound.element();
      homes[rank] = host;
      taken[host]++;
      Machine machine = machines.get(host);
      if (taken[host] % machine.slots() == 0 || taken[host] == machine.maxSlots()) {
        thisRound.remove();
      } else if (order == MapBy.NODE) {
        thisRound.add(thisRound.remove());
      }
    }
    return homes;
  }

  /** All the hosts that were offered, of which some may have got no process. */
  public List<Machine> machines() {
    return machines;
  }

  public Machine machineOf(int process) {
    return machines.get(hostByProcess[process]);
  }

  /** Indexes into {@link #machines}. The entries of absent replicas mean nothing. */
  public int[] hostByProcess() {
    return hostByProcess.clone();
  }

  /** The output of {@code --dry-run}: a line {@code RANK REPLICA HOST} for each process. */
  public String dryRun() {
    StringBuilder lines = new StringBuilder();
    for (int process : shape.processes()) {
      lines.append(shape.rankOf(process)).append(' ').append(shape.replicaOf(process));
      lines.append(' ').append(machineOf(process).name()).append('\n');
    }
    return lines.toString();
  }
}
