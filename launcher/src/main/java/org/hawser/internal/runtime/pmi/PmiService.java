package org.hawser.internal.runtime.pmi;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/** Serves one job's ranks on one host. One thread drives it. */
public interface PmiService extends Closeable {
  /** Any thread may call it. */
  interface Events {
    void post(int rank, PmiEvent event);
  }

  /** For a job that needs nothing. */
  PmiService NONE = (_, _) -> {};

  /** Adds what leads {@code rank} to this service. */
  void addVariables(int rank, Map<String, String> environment);

  /** Lets this host's ranks out of a fence. */
  default void release(PmiEvent.Fence fence) {}

  /** Posts the last words of a rank that has ended. */
  default void drain(int rank) {}

  @Override
  default void close() throws IOException {}

  /** Takes out what an enclosing job has set, which would lead a rank to the wrong launcher. */
  static void scrub(Map<String, String> environment) {
    environment.keySet().removeIf(PmiService::isOfJob);
  }

  private static boolean isOfJob(String name) {
    return name.startsWith("PMI_")
        || (name.startsWith("PMIX_")
            && !name.startsWith("PMIX_MCA_")
            && !name.equals("PMIX_INSTALL_PREFIX"))
        || name.startsWith("PALS_")
        || name.startsWith("OMPI_COMM_WORLD_")
        || name.equals("OMPI_UNIVERSE_SIZE")
        || name.startsWith("MPI_LOCAL")
        || name.equals("OMPI_MCA_ess")
        || name.equals(Pmi1Server.SINGLETON_GUARD)
        || name.equals(Pals.PID_VARIABLE);
  }
}
