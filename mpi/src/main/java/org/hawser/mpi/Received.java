package org.hawser.mpi;

import org.jspecify.annotations.Nullable;

/**
 * A value, and where it has come from.
 *
 * @param <T> the value's type
 * @param value what was sent
 * @param source the rank that sent it
 * @param tag the sender's {@linkplain Communicator#tag tag}
 */
public record Received<T extends @Nullable Object>(T value, int source, int tag) {}
