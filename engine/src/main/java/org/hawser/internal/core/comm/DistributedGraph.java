package org.hawser.internal.core.comm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.hawser.internal.core.collective.Collectives;
import org.hawser.internal.core.collective.Neighbors;
import org.hawser.internal.core.collective.Span;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** A directed graph of which each rank knows its own edges. In one without weights, each is 1. */
public final class DistributedGraph implements Topology {
  private static final int INCOMING = 0;
  private static final int OUTGOING = 1;

  /** An edge travels to each of its ends as its direction, its other end and its weight. */
  private static final int INTS_PER_END = 3;

  private final int[] sources;
  private final int[] sourceWeights;
  private final int[] destinations;
  private final int[] destinationWeights;
  private final boolean isWeighted;

  /** From this rank's own edges, among {@code ranks}. Weights may be null. */
  public DistributedGraph(
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destinationWeights,
      int ranks) {
    this.sources = nodes(sources, sources.length, ranks);
    this.sourceWeights = weights(sourceWeights, sources.length);
    this.destinations = nodes(destinations, destinations.length, ranks);
    this.destinationWeights = weights(destinationWeights, destinations.length);
    this.isWeighted = sourceWeights != null || destinationWeights != null;
  }

  /**
   * Collective: every rank names any edges, {@code degrees[i]} of them from {@code sources[i]}, and
   * learns its own.
   */
  public static DistributedGraph assemble(
      CommState comm, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
    int ranks = comm.size();
    int edges = edgeCount(sources, degrees, destinations);
    int[] from = nodes(sources, sources.length, ranks);
    int[] to = nodes(destinations, edges, ranks);
    int[] weight = weights(weights, edges);
    List<List<Integer>> outgoing = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      outgoing.add(new ArrayList<>());
    }
    for (int i = 0, edge = 0; i < from.length; i++) {
      for (int end = edge + degrees[i]; edge < end; edge++) {
        Collections.addAll(outgoing.get(from[i]), OUTGOING, to[edge], weight[edge]);
        Collections.addAll(outgoing.get(to[edge]), INCOMING, from[i], weight[edge]);
      }
    }
    int[] ends = exchange(comm, outgoing);
    return new DistributedGraph(
        column(ends, INCOMING, 1),
        weights == null ? null : column(ends, INCOMING, 2),
        column(ends, OUTGOING, 1),
        weights == null ? null : column(ends, OUTGOING, 2),
        ranks);
  }

  public int[] sources() {
    return sources.clone();
  }

  public int[] sourceWeights() {
    return sourceWeights.clone();
  }

  public int[] destinations() {
    return destinations.clone();
  }

  public int[] destinationWeights() {
    return destinationWeights.clone();
  }

  public boolean isWeighted() {
    return isWeighted;
  }

  @Override
  public Neighbors neighbors(int rank) {
    return Neighbors.ofGraph(sources, destinations);
  }

  /** Sends each rank its list, and returns what all have sent to this one. */
  private static int[] exchange(CommState comm, List<List<Integer>> outgoing) {
    int ranks = comm.size();
    int[] sendCounts = new int[ranks];
    Span[] send = new Span[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      int[] list = outgoing.get(rank).stream().mapToInt(Integer::intValue).toArray();
      sendCounts[rank] = list.length;
      send[rank] = Construction.spanOf(list);
    }
    int[] counts = new int[ranks];
    Collectives collectives = comm.team().blocking();
    collectives.alltoall(Construction.spanOf(sendCounts), Construction.spanOf(counts));
    int[] starts = new int[ranks + 1];
    for (int rank = 0; rank < ranks; rank++) {
      starts[rank + 1] = starts[rank] + counts[rank];
    }
    int[] received = new int[starts[ranks]];
    collectives.alltoallv(
        send,
        Span.blocks(Construction.portable(received), 0, counts, starts, Construction.INT, ranks));
    return received;
  }

  private static int[] column(int[] ends, int direction, int field) {
    int[] values = new int[ends.length / INTS_PER_END];
    int count = 0;
    for (int at = 0; at < ends.length; at += INTS_PER_END) {
      if (ends[at] == direction) {
        values[count++] = ends[at + field];
      }
    }
    return Arrays.copyOf(values, count);
  }

  private static int edgeCount(int[] sources, int[] degrees, int[] destinations) {
    int edges = 0;
    for (int i = 0; i < sources.length; i++) {
      if (i >= degrees.length || degrees[i] < 0 || degrees[i] > destinations.length - edges) {
        throw new MpiError(
            ErrorClass.ARG,
            ("the degrees " + Arrays.toString(degrees) + " do not suit " + sources.length)
                + (" sources and " + destinations.length + " destinations"));
      }
      edges += degrees[i];
    }
    return edges;
  }

  private static int[] nodes(int[] given, int count, int ranks) {
    int[] nodes = Arrays.copyOf(given, count);
    for (int node : nodes) {
      Graph.checkNode(node, ranks);
    }
    return nodes;
  }

  private static int[] weights(int @Nullable [] given, int edges) {
    if (given != null && given.length < edges) {
      throw new MpiError(
          ErrorClass.ARG, "there are " + given.length + " weights for " + edges + " edges");
    }
    int[] weights = new int[edges];
    for (int i = 0; i < edges; i++) {
      weights[i] = given == null ? 1 : given[i];
      if (weights[i] < 0) {
        throw new MpiError(ErrorClass.ARG, "the weight " + weights[i] + " is negative");
      }
    }
    return weights;
  }
}
