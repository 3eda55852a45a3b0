package org.hawser.internal.runtime.spec;

import java.util.BitSet;

/**
 * What holds for the CPUs of all of a job's processes.
 *
 * @param cpus those that a process group's policy allows; empty for all
 * @param isPinned whether each process keeps to its slot's share of them
 * @param isReported whether the user is told each binding
 */
public record CpuSpec(BitSet cpus, boolean isPinned, boolean isReported) {}
