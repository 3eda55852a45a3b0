package org.hawser.internal.runtime.host;

import java.util.Map;

/** The variables by which scripts for Open MPI and Hydra learn their place in a job. */
final class RankVariables {
  private RankVariables() {}

  /** {@code seat} counts the {@code seats} processes of the host, so that each can have a GPU. */
  static void put(Map<String, String> environment, int rank, int ranks, int seat, int seats) {
    put(environment, rank, "OMPI_COMM_WORLD_RANK", "PMI_RANK");
    put(environment, ranks, "OMPI_COMM_WORLD_SIZE", "OMPI_UNIVERSE_SIZE", "PMI_SIZE");
    put(
        environment,
        seat,
        "OMPI_COMM_WORLD_LOCAL_RANK",
        "OMPI_COMM_WORLD_NODE_RANK",
        "MPI_LOCALRANKID");
    put(environment, seats, "OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS");
  }

  private static void put(Map<String, String> environment, int value, String... names) {
    for (String name : names) {
      environment.put(name, Integer.toString(value));
    }
  }
}
