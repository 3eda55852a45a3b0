package org.hawser.internal.process;

import java.io.IOException;
import java.nio.file.Path;
import org.hawser.internal.core.comm.Gateway;
import org.hawser.internal.core.dynamic.ChildLauncher;
import org.hawser.internal.core.dynamic.JobStarter;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.wire.ControlMessage;
import org.jspecify.annotations.Nullable;

/** The job as one process sees it, from {@code Init} on. A language binding holds one. */
public interface RankProcess {
  /** Joins the job that the environment names. Without one, the process is a job of one rank. */
  static RankProcess start() {
    OwnMachine.read();
    String socket = System.getenv(ControlMessage.SOCKET_VARIABLE);
    try {
      String ranks = System.getProperty(SelfLaunch.RANKS_PROPERTY, "1");
      if (socket == null && !ranks.equals("1")) {
        SelfLaunch.runAndExit(ranks);
      } else if (socket == null && hasOtherLauncher()) {
        return DirectProcess.join();
      }
      return socket == null ? new SingletonProcess() : LaunchedProcess.join(socket);
    } catch (IOException e) {
      throw new MpiError(ErrorClass.OTHER, "cannot start or join the job: " + e, e);
    }
  }

  /** Decided here, so that other processes load none of the classes for it. */
  private static boolean hasOtherLauncher() {
    return System.getenv("PMI_FD") != null
        || System.getenv("PMI_PORT") != null
        || System.getenv("PMIX_NAMESPACE") != null
        || countsSeveral("PMI_SIZE")
        || countsSeveral("OMPI_COMM_WORLD_SIZE")
        // A batch script is in no step, and a shell from srun --pty is its step's only user.
        || (countsSeveral("SLURM_STEP_NUM_TASKS") && System.getenv("SLURM_PTY_PORT") == null);
  }

  private static boolean countsSeveral(String variable) {
    String count = System.getenv(variable);
    return count != null && !count.isEmpty() && !count.equals("1");
  }

  Engine engine();

  Gateway gateway();

  default JobStarter jobStarter() {
    return new ChildLauncher(engine().incidents().survivesRanks());
  }

  /** {@code MPI_APPNUM}: which program of {@code A : B} this process runs, from 0. */
  default int program() {
    return 0;
  }

  /** A random number that is the same in every process of the job. */
  long jobSeed();

  /** A directory that every process of the job sees and that goes with the job, if there is one. */
  default @Nullable Path jobDirectory() {
    return null;
  }

  /** {@code Pcontrol}: under {@code --redundant}, kills that process at the next barrier. */
  default void profilingControl(int process) {}

  /** Call after each blocking barrier on the world. It does not return in a victim. */
  default void afterWorldBarrier() {}

  /** Whether {@link #afterWorldBarrier} may have anything to do. */
  default boolean watchesBarriers() {
    return false;
  }

  /** See {@link ControlMessage.Pooled}. Other launchers end a job with its first loss. */
  default void onPool(boolean isInside, boolean isWholeProgram) {}

  /**
   * On rank 0: has a failed worker of a pool started again, and returns whether that may work. If
   * it does not, the rank fails once more.
   */
  default boolean restart(int rank) {
    return false;
  }

  /** {@code Finalize}. The engine must not be used afterwards. */
  void finish();

  /** Ends the whole job, and shows {@code reason} once. It never returns. */
  RuntimeException abort(int exitCode, String reason);

  /** Ends some ranks, this one among them, of a job that survives that. It never returns. */
  default RuntimeException abortRanks(int[] ranks, int exitCode, String reason) {
    return abort(exitCode, reason);
  }
}
