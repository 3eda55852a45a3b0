package org.hawser.internal.transport.ofi;

import java.io.IOException;

/** Says in one line, for the user, why libfabric cannot be used. */
public final class FabricException extends IOException {
  private static final long serialVersionUID = 1;

  FabricException(String reason) {
    super(reason);
  }
}
