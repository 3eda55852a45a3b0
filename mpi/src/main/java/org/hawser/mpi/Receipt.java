package org.hawser.mpi;

/**
 * What has been received into an array or a {@link Slice}.
 *
 * @param source the rank that sent it
 * @param tag the sender's {@linkplain Communicator#tag tag}
 * @param count how many elements came, from the start on; the others are as they were
 */
public record Receipt(int source, int tag, long count) {}
