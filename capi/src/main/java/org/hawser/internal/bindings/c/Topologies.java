package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.Construction;
import org.hawser.internal.core.comm.DistributedGraph;
import org.hawser.internal.core.comm.Graph;
import org.hawser.internal.core.comm.GridShapes;
import org.hawser.internal.core.comm.GridTopology;
import org.hawser.internal.core.comm.Topology;
import org.jspecify.annotations.Nullable;

/** The calls on grids and graphs. */
final class Topologies {
  private Topologies() {}

  static int kindOf(CComm comm) {
    return switch (comm.communicator.topology()) {
      case GridTopology _ -> Abi.CART;
      case Graph _ -> Abi.GRAPH;
      case DistributedGraph _ -> Abi.DIST_GRAPH;
      case null -> Abi.UNDEFINED;
    };
  }

  static void fillDimensions(int ranks, int count, Pointer dimensions) {
    int[] lengths = dimensions.ints(count);
    GridShapes.fill(ranks, lengths);
    dimensions.setAll(lengths, count);
  }

  static GridTopology grid(CComm comm, int count, Pointer dimensions, Pointer periods) {
    return new GridTopology(
        dimensions.ints(count), periods.flags(count), comm.communicator.intra().size());
  }

  static Graph graph(CComm comm, int nodes, Pointer index, Pointer edges) {
    int[] ends = index.ints(nodes);
    return new Graph(
        ends, edges.ints(nodes == 0 ? 0 : ends[nodes - 1]), comm.communicator.intra().size());
  }

  static @Nullable CComm connect(CComm comm, Topology topology) {
    return comm.child(Construction.connect(comm.communicator, topology));
  }

  static void describeGrid(
      CComm comm, int room, Pointer dimensions, Pointer periods, Pointer coordinates) {
    GridTopology grid = comm.communicator.grid();
    dimensions.setAll(grid.dims(), room);
    coordinates.setAll(grid.coordinatesOf(comm.communicator.rank()), room);
    boolean[] isPeriodic = grid.periods();
    for (int i = 0; i < Math.min(room, isPeriodic.length); i++) {
      periods.set(i, isPeriodic[i] ? 1 : 0);
    }
  }

  static int rankAt(CComm comm, Pointer coordinates) {
    GridTopology grid = comm.communicator.grid();
    return grid.rankAt(coordinates.ints(grid.dims().length));
  }

  static void shift(CComm comm, int direction, int steps, Pointer source, Pointer destination) {
    int rank = comm.communicator.rank();
    source.set(Codes.ofRank(comm.communicator.grid().shifted(rank, direction, -(long) steps)));
    destination.set(Codes.ofRank(comm.communicator.grid().shifted(rank, direction, steps)));
  }

  static @Nullable CComm slice(CComm comm, Pointer remains) {
    int dimensions = comm.communicator.grid().dims().length;
    return comm.child(Construction.slice(comm.communicator, remains.flags(dimensions)));
  }

  static void measureGraph(CComm comm, Pointer nodes, Pointer edges) {
    nodes.set(comm.communicator.graph().size());
    edges.set(comm.communicator.graph().edges().length);
  }

  static void describeGraph(CComm comm, int nodeRoom, int edgeRoom, Pointer index, Pointer edges) {
    index.setAll(comm.communicator.graph().index(), nodeRoom);
    edges.setAll(comm.communicator.graph().edges(), edgeRoom);
  }

  static @Nullable CComm assemble(
      CComm comm, int[] sources, int[] degrees, Pointer destinations, long weights) {
    int edges = 0;
    for (int degree : degrees) {
      edges += Math.max(degree, 0);
    }
    return connect(
        comm,
        DistributedGraph.assemble(
            comm.communicator.intra(),
            sources,
            degrees,
            destinations.ints(edges),
            weights(weights, edges)));
  }

  static @Nullable CComm adjoin(
      CComm comm, int[] sources, long sourceWeights, int[] destinations, long destinationWeights) {
    return connect(
        comm,
        new DistributedGraph(
            sources,
            weights(sourceWeights, sources.length),
            destinations,
            weights(destinationWeights, destinations.length),
            comm.size()));
  }

  static boolean measureEdges(CComm comm, Pointer inDegree, Pointer outDegree) {
    DistributedGraph graph = comm.communicator.distributedGraph();
    inDegree.set(graph.sources().length);
    outDegree.set(graph.destinations().length);
    return graph.isWeighted();
  }

  static void describeEdges(
      CComm comm,
      int inRoom,
      Pointer sources,
      long sourceWeights,
      int outRoom,
      Pointer destinations,
      long destinationWeights) {
    DistributedGraph graph = comm.communicator.distributedGraph();
    sources.setAll(graph.sources(), inRoom);
    destinations.setAll(graph.destinations(), outRoom);
    if (graph.isWeighted() && sourceWeights != Abi.UNWEIGHTED) {
      weightsAt(sourceWeights).setAll(graph.sourceWeights(), inRoom);
    }
    if (graph.isWeighted() && destinationWeights != Abi.UNWEIGHTED) {
      weightsAt(destinationWeights).setAll(graph.destinationWeights(), outRoom);
    }
  }

  private static int @Nullable [] weights(long address, int count) {
    return address == Abi.UNWEIGHTED ? null : weightsAt(address).ints(count);
  }

  private static Pointer weightsAt(long address) {
    return new Pointer(address == Abi.WEIGHTS_EMPTY ? 0 : address, Integer.BYTES, "weights");
  }
}
