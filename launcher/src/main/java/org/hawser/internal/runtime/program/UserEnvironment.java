package org.hawser.internal.runtime.program;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The user's environment, of which the {@code hawser} script hides a part from the launcher. */
public final class UserEnvironment {
  /** The variables from which a JVM takes options. */
  public static final List<String> JVM_OPTIONS =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private static final String LOCALE = "LC_ALL";
  private static final String SAVED = "HAWSER_SAVED_";

  /** What a job asked Slurm for. A step must not see them, but the ranks in it should. */
  public static final String SLURM_REQUESTS =
      "SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK SLURM_TRES_PER_TASK SLURM_CPUS_PER_GPU SLURM_GPUS"
          + " SLURM_GPUS_PER_NODE SLURM_GPUS_PER_SOCKET SLURM_GPUS_PER_TASK SLURM_NTASKS_PER_CORE"
          + " SLURM_NTASKS_PER_GPU SLURM_NTASKS_PER_TRES SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU"
          + " SLURM_MEM_PER_NODE";

  /** These describe a host or a login, so another host's processes get its own. */
  private static final String OF_HOST =
      "HOME|USER|LOGNAME|SHELL|MAIL|HOST|HOSTNAME|PWD|OLDPWD|SHLVL|_|TMPDIR|DISPLAY|JAVA_HOME"
          + "|KRB5CCNAME|GPU_DEVICE_ORDINAL|.*_VISIBLE_DEVICES"
          + "|PBS_(V?NODENUM|TASKNUM|MOMPORT)|LSF_PM_TASKID|SGE_(BINDING|HGR_.*)"
          + "|(SSH_|XDG_|DBUS_|SLINGSHOT_|FI_CXI_COLL_|SLURM|PMI_|PMIX_(?!MCA_)|PALS_|OMPI_COMM_WORLD_"
          + "|HAWSER_(?!LIBFABRIC$)).*";

  /** Nothing is hidden from a program that has a runtime of its own. */
  private static final boolean IS_HIDDEN = Installation.isDescribed();

  private UserEnvironment() {}

  public static boolean belongsToHost(String name) {
    return name.matches(OF_HOST) && !(" " + SLURM_REQUESTS + " ").contains(" " + name + " ");
  }

  /** The part of the user's environment that holds on any host. */
  public static Map<String, String> portable() {
    Map<String, String> environment = new TreeMap<>(System.getenv());
    restore(environment);
    environment.keySet().removeIf(UserEnvironment::belongsToHost);
    return environment;
  }

  /** Reads a leading {@code ~} as a shell would. */
  public static Path withHome(Path path) {
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return path.startsWith("~") ? Path.of(home + path.toString().substring(1)) : path;
  }

  static @Nullable String get(String name) {
    return System.getenv(IS_HIDDEN && JVM_OPTIONS.contains(name) ? SAVED + name : name);
  }

  /** Turns a copy of the launcher's environment into the user's. */
  public static void restore(Map<String, String> environment) {
    if (IS_HIDDEN) {
      restore(LOCALE, environment);
      restore(JvmMemory.ARENAS, environment);
      for (String name : JVM_OPTIONS) {
        restore(name, environment);
      }
    }
  }

  private static void restore(String name, Map<String, String> environment) {
    String saved = environment.remove(SAVED + name);
    if (saved == null) {
      environment.remove(name);
    } else {
      environment.put(name, saved);
    }
  }
}
