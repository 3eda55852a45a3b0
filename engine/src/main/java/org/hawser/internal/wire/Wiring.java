package org.hawser.internal.wire;

import java.util.BitSet;
import org.hawser.internal.job.Compression;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.LinkChoice;

/**
 * How a job's processes reach each other.
 *
 * @param jobId a random number that tells this job from others; no secret
 * @param hostByProcess processes with the same number share memory
 * @param clusterByProcess processes with the same number have the same front name, and the numbers
 *     count from 0 without gaps. In a job that names no front node, all are 0
 * @param privateProcesses those behind a front node, which other clusters cannot call directly
 * @param link may keep them from that
 * @param interfaces names and subnets to use, or after {@code ^} to avoid; empty for the default
 * @param firstPort 0 for any port
 * @param patienceMillis how long a peer may be out of reach before that is reported
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record Wiring(
    long jobId,
    int[] hostByProcess,
    int[] clusterByProcess,
    BitSet privateProcesses,
    LinkChoice link,
    String interfaces,
    int firstPort,
    int lastPort,
    int patienceMillis,
    Compression compression) {

  /** For a job that names no front node. */
  public Wiring(
      long jobId,
      int[] hostByProcess,
      LinkChoice link,
      String interfaces,
      int firstPort,
      int lastPort,
      int patienceMillis) {
    this(
        jobId,
        hostByProcess,
        new int[hostByProcess.length],
        new BitSet(),
        link,
        interfaces,
        firstPort,
        lastPort,
        patienceMillis,
        Compression.AUTO);
  }

  public static Wiring oneHost(JobShape shape, long jobId, int patienceMillis) {
    return new Wiring(
        jobId, new int[shape.processLimit()], LinkChoice.AUTO, "", 0, 0, patienceMillis);
  }
}
