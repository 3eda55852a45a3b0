package org.hawser.internal.runtime.spec;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.placement.HostPool;
import org.hawser.internal.runtime.placement.SlotRequest;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.program.MpiLibrary;
import org.hawser.internal.runtime.program.ProgramRequest;
import org.jspecify.annotations.Nullable;

/**
 * All that a user has asked of a job, with the defaults filled in. The command line, a line of a
 * batch file and a {@code ProcessGroup} each make one with a {@link JobSpecBuilder}, and the
 * runtime takes nothing else.
 *
 * @param programs in the order of their ranks
 * @param isPlain whether the processes are independent, and not the ranks of an MPI job
 * @param restarts how often each plain process may be started again
 * @param isRedundant whether {@code Pcontrol} kills
 * @param checksTwins whether twins also compare payloads
 * @param replaces whether a lost replica is replaced
 * @param checkpoints null for a job that takes none
 * @param failureTimeout the silence after which a host or a replica is given up
 * @param timeout the time after which the job is ended
 * @param grace how long processes have to end after SIGTERM; null for the usual time
 * @param launchAgent the command that is used in place of ssh or srun
 * @param library the MPI for native programs; null to choose by what the job needs
 * @param pmi null to choose by the programs' libraries
 * @param controlPorts from which a Cray job gets one
 * @param passedOver the options that have no effect, as the user wrote them
 */
public record JobSpec(
    JobShape shape,
    List<ProgramSpec> programs,
    boolean isPlain,
    int restarts,
    boolean isRedundant,
    boolean checksTwins,
    boolean replaces,
    @Nullable CheckpointSpec checkpoints,
    Duration failureTimeout,
    @Nullable Duration timeout,
    @Nullable Duration grace,
    @Nullable String launchAgent,
    CpuSpec cpus,
    NetworkSpec network,
    @Nullable MpiLibrary library,
    @Nullable PmiProtocol pmi,
    PortRange controlPorts,
    @Nullable DebugSpec debug,
    StreamSpec streams,
    List<String> passedOver,
    List<McaParameter> parameters) {

  /** A program, the number of consecutive ranks that run it, and the hosts that they may use. */
  public record ProgramSpec(ProgramRequest request, int ranks, HostPool hosts, HostChoice choice) {}

  public JobSpec {
    programs = List.copyOf(programs);

    passedOver = List.copyOf(passedOver);
    parameters = List.copyOf(parameters);
  }

  public SlotRequest slotRequest() {
    List<HostPool> pools = new ArrayList<>();
    int[] programByRank = new int[shape.ranks()];
    int rank = 0;
    for (ProgramSpec program : programs) {
      Arrays.fill(programByRank, rank, rank + program.ranks(), pools.size());
      rank += program.ranks();
      pools.add(program.hosts());
    }
    return new SlotRequest(shape, pools, programByRank);
  }

  public boolean hasFrontNodes() {
    return programs.stream()
        .flatMap(program -> program.hosts().machines().stream())
        .anyMatch(host -> host.front() != null);
  }

  /** What to tell the user of the options that have no effect; null if all have one. */
  public @Nullable String passedOverNotice(boolean isOnOpenMpi) {
    List<String> all = new ArrayList<>(passedOver);
    for (McaParameter parameter : parameters) {
      if (!isOnOpenMpi && !parameter.isHonoured()) {
        all.add(parameter.words());
      }
    }
    return all.isEmpty() ? null : "passing over what means nothing here: " + String.join(", ", all);
  }
}
