package org.hawser.internal.job;

/**
 * What one process has sent another by one route.
 *
 * @param process the receiver
 * @param provider libfabric's; empty for TCP
 * @param bytesSent with headers and after compression, and without what the network adds
 * @param bytesSaved how many more it would have been without compression
 * @param bytesRead how many of those sent the receiver has read out of the program's buffers
 */
public record LinkCounts(
    int process, Route route, String provider, long bytesSent, long bytesSaved, long bytesRead) {
  public boolean hasSameWayAs(LinkCounts other) {
    return process == other.process && route == other.route && provider.equals(other.provider);
  }

  public LinkCounts plus(LinkCounts more) {
    return new LinkCounts(
        process,
        route,
        provider,
        bytesSent + more.bytesSent,
        bytesSaved + more.bytesSaved,
        bytesRead + more.bytesRead);
  }
}
