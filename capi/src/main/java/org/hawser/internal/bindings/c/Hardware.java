package org.hawser.internal.bindings.c;

import java.io.File;
import java.util.Set;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Construction;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** What a program may learn of the hardware. No part below a host is known. */
final class Hardware {
  private static final String HOST = "hawser://Host";

  /** Its names in the standard and in hwloc. */
  private static final Set<String> HOST_NAMES =
      Set.of(HOST, "mpi_shared_memory", "hwloc://Machine", "Machine");

  private Hardware() {}

  static Hints describe() {
    Hints hints = new Hints();
    hints.set(HOST, "true");
    return hints;
  }

  /** {@code MPI_Comm_split_type}. */
  static @Nullable CommState split(CommState parent, int type, int key, Hints hints) {
    String set = hints.get("mpi_pset_name");
    if (type == Abi.COMM_TYPE_RESOURCE_GUIDED && set != null) {
      int color = CSession.membersOf(set).engineRank(0);
      return Construction.split(parent, color, key);
    } else if (type == Abi.COMM_TYPE_HW_GUIDED || type == Abi.COMM_TYPE_RESOURCE_GUIDED) {
      String resource = hints.get("mpi_hw_resource_type");
      return Construction.splitShared(
          parent, resource != null && HOST_NAMES.contains(resource), key);
    } else if (type == Abi.COMM_TYPE_HW_UNGUIDED) {
      CommState host = Construction.splitShared(parent, true, key);
      if (host == null || host.size() == parent.size()) {
        return null;
      }
      hints.set("mpi_hw_resource_type", "mpi_shared_memory");
      return host;
    } else if (type != Abi.COMM_TYPE_SHARED
        && type != Abi.UNDEFINED
        && type != Abi.COMM_TYPE_NEIGHBORHOOD) {
      throw new MpiError(ErrorClass.ARG, type + " is not a split type that Hawser knows");
    }
    // The ranks of a host see the same directories.
    String directory = type == Abi.COMM_TYPE_NEIGHBORHOOD ? hints.get("nbhd_common_dirname") : null;
    boolean isByDirectory = directory != null && new File(directory).isDirectory();
    return Construction.splitShared(parent, type == Abi.COMM_TYPE_SHARED || isByDirectory, key);
  }
}
