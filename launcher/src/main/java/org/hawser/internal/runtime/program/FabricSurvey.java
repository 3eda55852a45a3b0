package org.hawser.internal.runtime.program;

import java.io.IOException;
import java.util.List;
import org.hawser.internal.transport.ofi.Libfabric;
import org.hawser.internal.transport.ofi.Providers;

/** This host's libfabric, and the names of its providers that could carry a job. */
public record FabricSurvey(String version, List<String> hardware, List<String> software) {
  /** The exception says why there is no library. */
  public static FabricSurvey take() throws IOException {
    try (Libfabric library = Libfabric.load(0);
        Providers providers = new Providers(library, true)) {
      return new FabricSurvey(library.version(), providers.names(true), providers.names(false));
    }
  }
}
