package org.hawser.internal.core.comm;

import org.hawser.internal.core.collective.Neighbors;

/** How a communicator's ranks are connected. Ranks are never reordered to suit it. */
public sealed interface Topology permits GridTopology, Graph, DistributedGraph {
  /** Whom {@code rank}, which is this process's, meets in a neighbour collective. */
  Neighbors neighbors(int rank);
}
