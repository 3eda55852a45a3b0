package org.hawser.internal.runtime.host;

import org.hawser.internal.runtime.cpus.Affinity;
import org.hawser.internal.runtime.pmi.PmiJobLayout;

/**
 * What every host must know of a job to start its processes, beside their programs.
 *
 * @param neighboursByHost how many processes of this and other jobs each may have at once; 0 if
 *     only this job's are known
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record JobSettings(PmiJobLayout pmi, Affinity affinity, int[] neighboursByHost) {}
