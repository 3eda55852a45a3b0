package org.hawser.internal.launcher.host;

import org.hawser.internal.launcher.pmi.Roster;

/** What every host must know of a job to start its processes, beside their programs. */
public record Charter(Roster roster, Affinity affinity) {}
