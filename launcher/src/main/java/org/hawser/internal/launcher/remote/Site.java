package org.hawser.internal.launcher.remote;

import java.util.List;

/**
 * A host of a job, and the way there.
 *
 * @param name what the user calls it
 * @param shell a command that runs {@code sh} there, reading its standard input; empty for this
 *     machine
 */
public record Site(String name, List<String> shell, Position position) {
  /** Without a terminal or a prompt: hosts start together, and nobody could answer for all. */
  public static final String SSH = "ssh -T -x -o BatchMode=yes";

  public Site(String name, List<String> shell) {
    this(name, shell, Position.NONE);
  }

  public static Site local(String name) {
    return new Site(name, List.of());
  }

  /**
   * {@code launchAgent} is a line for the shell, used like ssh. It ignores the terminal's Ctrl-C,
   * since the launcher needs it to end the job in order.
   */
  public static Site through(String launchAgent, String name, String login) {
    String line = "trap '' INT; exec " + launchAgent + " \"$@\"";
    return new Site(name, List.of("/bin/sh", "-c", line, "sh", login, "exec sh -s hawser-agent"));
  }

  /** A step for each node, since Slurm ends a step that loses one. */
  public static Site inAllocation(String node) {
    String line =
        "unset SLURM_LABELIO SLURM_UNBUFFEREDIO SLURM_STDINMODE SLURM_STDOUTMODE SLURM_STDERRMODE;"
            + " exec srun --nodes=1 --ntasks=1 --ntasks-per-node=1 --nodelist=\"$1\" --overlap"
            + " --whole --cpu-bind=none --mpi=none --no-kill --export=ALL --job-name=hawser --quiet"
            + " /bin/sh -s hawser-agent";
    return new Site(node, List.of("/bin/sh", "-c", line, "sh", node));
  }

  public boolean isLocal() {
    return shell.isEmpty();
  }
}
