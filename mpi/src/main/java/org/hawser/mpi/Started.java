package org.hawser.mpi;

import java.util.function.Supplier;
import org.hawser.internal.core.match.Operation;
import org.jspecify.annotations.Nullable;

/** A collective, and what makes its result once it is complete. */
record Started<T extends @Nullable Object>(Operation operation, Supplier<T> result) {
  static Started<@Nullable Void> of(Operation operation) {
    return new Started<@Nullable Void>(operation, () -> null);
  }
}
