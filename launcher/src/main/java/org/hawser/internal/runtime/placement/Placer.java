package org.hawser.internal.runtime.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.HostPool.Turn;
import org.jspecify.annotations.Nullable;

/**
 * Places the ranks of one job, and their twins, in whatever slots are free. It takes none itself.
 * Where nobody counts slots, every host has room and the rules are the same.
 */
public final class Placer {
  /** The ranks that use one pool. Programs that have the same pool take its slots in turn. */
  private static final class Share {
    final HostPool pool;
    final List<Integer> ranks = new ArrayList<>();

    /** Those that have slots, in the order in which twins follow each other. */
    final List<HostEntry> hosts = new ArrayList<>();

    /** With indexes into {@code hosts}. */
    final List<Turn> turns = new ArrayList<>();

    /** For each of {@code hosts}, its index among the placer's machines. */
    final int[] indexes;

    Share(HostPool pool) {
      this.pool = pool;
      List<Integer> order = new ArrayList<>();
      for (int host = 0; host < pool.machines().size(); host++) {
        if (pool.machines().get(host).slots() > 0) {
          order.add(host);
        }
      }
      if (pool.order() == MapBy.PUBLIC_LAST) {
        order.sort(Comparator.comparing(host -> !pool.machines().get(host).isPrivate()));
      }
      int[] places = new int[pool.machines().size()];
      for (int host : order) {
        places[host] = hosts.size();
        hosts.add(pool.machines().get(host));
      }
      pool.turns().forEach(turn -> turns.add(new Turn(places[turn.host()], turn.slots())));
      if (pool.order() == MapBy.PUBLIC_LAST) {
        turns.sort(Comparator.comparingInt(Turn::host));
      }
      indexes = new int[hosts.size()];
    }
  }

  private final SlotRequest request;
  private final List<HostEntry> machines;
  private final Map<HostPool, Share> shares = new LinkedHashMap<>();
  private final BitSet usable = new BitSet();

  /** For the {@code counted} hosts of a runtime, or with null for any that the request names. */
  public Placer(SlotRequest request, @Nullable List<HostEntry> counted) throws UsageException {
    this.request = request;
    machines = counted == null ? new ArrayList<>() : counted;
    List<Share> byProgram = new ArrayList<>();
    for (HostPool pool : request.poolByProgram()) {
      byProgram.add(shares.computeIfAbsent(pool, Share::new));
    }
    for (int rank = 0; rank < request.shape().ranks(); rank++) {
      byProgram.get(request.programByRank()[rank]).ranks.add(rank);
    }
    for (Share share : shares.values()) {
      long room = 0;
      for (int i = 0; i < share.indexes.length; i++) {
        HostEntry host = share.hosts.get(i);
        share.indexes[i] = counted == null ? machines.size() : indexOf(host);
        if (counted == null) {
          machines.add(host);
        }
        usable.set(share.indexes[i]);
        room += host.maxSlots();
      }
      if (counted == null) {
        // A host without slots may still describe a front node.
        share.pool.machines().stream().filter(host -> host.slots() == 0).forEach(machines::add);
      }
      checkRoom(share, room);
    }
  }

  private void checkRoom(Share share, long room) throws UsageException {
    String demand = (shares.size() == 1 ? "the job" : "a program") + " has " + share.ranks.size();
    if (share.turns.isEmpty()) {
      throw new UsageException("none of the hosts has a slot");
    } else if (share.ranks.size() > room) {
      throw new UsageException(demand + " ranks, but the hosts' max_slots allow " + room);
    } else if (share.pool.order() == MapBy.SEQUENCE && share.ranks.size() > share.turns.size()) {
      throw new UsageException(
          demand + " ranks, but a host is listed for only " + share.turns.size());
    }
  }

  /** Places a job however many slots are taken, as {@code hawser run} does. */
  public static Placement oversubscribing(SlotRequest request) throws UsageException {
    Placer placer = new Placer(request, null);
    int[] free = new int[placer.machines.size()];
    Arrays.fill(free, Integer.MAX_VALUE);
    Placement placement = placer.fit(free);
    if (placement == null) {
      throw new UsageException("a host is listed for more ranks than its max_slots allow");
    }
    return placement;
  }

  private int indexOf(HostEntry wanted) throws UsageException {
    int found = -1;
    for (int host = 0; host < machines.size(); host++) {
      HostEntry machine = machines.get(host);
      if (machine.name().equalsIgnoreCase(wanted.name())
          && (found < 0 || machine.cluster().equals(wanted.cluster()))) {
        found = host;
      }
    }
    for (int host = 0; found < 0 && host < machines.size(); host++) {
      if (ThisMachine.isCalled(wanted.name()) && ThisMachine.isCalled(machines.get(host).name())) {
        found = host;
      }
    }
    if (found < 0) {
      throw RuntimeHosts.notAmongThem(wanted.name());
    }
    return found;
  }

  /** All the hosts that the job may use. The caller must not change it. */
  public BitSet usableHosts() {
    return usable;
  }

  /** Null if there is no room. It changes {@code free}, which counts each host's free slots. */
  public @Nullable Placement fit(int[] free) {
    int[] hostByProcess = new int[request.shape().processLimit()];
    int[] homeByRank = new int[request.shape().ranks()];
    for (Share share : shares.values()) {
      if (!placeRanks(share, free, homeByRank)) {
        return null;
      }
    }
    for (Share share : shares.values()) {
      if (!placeReplicas(share, free, homeByRank, hostByProcess)) {
        return null;
      }
    }
    return new Placement(request.shape(), request.programByRank(), machines, hostByProcess);
  }

  /**
   * Gives each rank a home among its share's hosts. Their slots are dealt out more than once only
   * if they are too few for the ranks, and then among the hosts that are below their limit.
   */
  private static boolean placeRanks(Share share, int[] free, int[] homeByRank) {
    int[] taken = new int[share.hosts.size()];
    int[] homes = new int[share.ranks.size()];
    boolean dealsAgain = share.pool.slots() < homes.length;
    Deque<Turn> thisRound = new ArrayDeque<>(share.turns);
    int placedBeforeRound = 0;
    for (int placed = 0; placed < homes.length; ) {
      if (thisRound.isEmpty() && dealsAgain && placed > placedBeforeRound) {
        thisRound.addAll(share.turns);
        placedBeforeRound = placed;
      }
      Turn turn = thisRound.poll();
      if (turn == null) {
        return false;
      }
      int host = turn.host();
      if (free[share.indexes[host]] > 0 && taken[host] < share.hosts.get(host).maxSlots()) {
        homes[placed++] = host;
        free[share.indexes[host]]--;
        taken[host]++;
        if (turn.slots() > 1 && share.pool.order() == MapBy.NODE) {
          thisRound.addLast(new Turn(host, turn.slots() - 1));
        } else if (turn.slots() > 1) {
          thisRound.addFirst(new Turn(host, turn.slots() - 1));
        }
      } else if (share.pool.order() == MapBy.SEQUENCE) {
        return false;
      }
    }
    renumber(homes, taken, share.pool.numbering());
    for (int i = 0; i < homes.length; i++) {
      homeByRank[share.ranks.get(i)] = homes[i];
    }
    return true;
  }

  /** {@code --rank-by}: each host keeps the count of ranks that it has {@code taken}. */
  private static void renumber(int[] homes, int[] taken, @Nullable MapBy numbering) {
    if (numbering == MapBy.SLOT) {
      Arrays.sort(homes);
    } else if (numbering == MapBy.NODE) {
      Queue<Integer> hosts = new ArrayDeque<>();
      IntStream.range(0, taken.length).filter(host -> taken[host] > 0).forEach(hosts::add);
      for (int i = 0; i < homes.length; i++) {
        homes[i] = hosts.remove();
        if (--taken[homes[i]] > 0) {
          hosts.add(homes[i]);
        }
      }
    }
  }

  /** A rank's replicas follow the tour from its home, round and round, past hosts that are full. */
  private boolean placeReplicas(Share share, int[] free, int[] homeByRank, int[] hostByProcess) {
    JobShape shape = request.shape();
    HostClusters clusters = new HostClusters(machines, share.indexes);
    for (int rank : share.ranks) {
      Queue<Integer> tour = clusters.tour(homeByRank[rank], shape.replicas(rank), free);
      free[tour.element()]++; // Replica 0 has its slot already.
      for (int replica = 0; replica < shape.replicas(rank); ) {
        Integer host = tour.poll();
        if (host == null) {
          return false;
        } else if (free[host] > 0) {
          hostByProcess[shape.process(rank, replica++)] = host;
          free[host]--;
          tour.add(host);
        }
      }
    }
    return true;
  }
}
