package org.hawser.internal.runtime.host;

import org.hawser.internal.runtime.checkpoint.HostsShare;
import org.hawser.internal.runtime.cpus.Affinity;
import org.hawser.internal.runtime.pmi.PmiJobLayout;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.jspecify.annotations.Nullable;

/**
 * What every host must know of a job to start its processes, beside their programs.
 *
 * @param neighboursByHost how many processes of this and other jobs each may have at once; 0 if
 *     only this job's are known
 * @param checkpoints null unless the job takes any
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record JobSettings(
    PmiJobLayout pmi, Affinity affinity, int[] neighboursByHost, @Nullable HostsShare checkpoints) {
  /** A script that is offered PMI may just as well start a JVM. */
  boolean servesHawser() {
    return pmi.protocol() == PmiProtocol.HAWSER
        || (pmi.protocol() != PmiProtocol.NONE && !pmi.isCertain())
        || pmi.protocol() == PmiProtocol.CRAY;
  }
}
