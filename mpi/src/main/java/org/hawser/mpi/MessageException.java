package org.hawser.mpi;

import org.jspecify.annotations.Nullable;

/** A value cannot travel, or a message is not what its receiver has asked for. That one is gone. */
public final class MessageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  MessageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
