package org.hawser.internal.job;

/**
 * What one process has sent another over TCP.
 *
 * @param process the receiver
 * @param bytesSent with headers and after compression, and without what TLS and TCP add
 * @param bytesSaved how many more it would have been without compression
 */
public record LinkCounts(int process, Route route, long bytesSent, long bytesSaved) {}
