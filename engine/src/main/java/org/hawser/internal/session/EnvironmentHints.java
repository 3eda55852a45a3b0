package org.hawser.internal.session;

import java.util.List;
import org.hawser.internal.core.comm.Hints;

/** What {@code INFO_ENV} says. */
public final class EnvironmentHints {
  private EnvironmentHints() {}

  /** Outside {@code Init} and {@code Finalize} it says nothing of the job. */
  public static Hints of(Session session) {
    return of(session, session.isRunning());
  }

  /** What is the same before, during and after the process's time in its job. */
  public static Hints ofProcess(List<String> command) {
    Hints hints = of(Session.current(), false);
    if (!command.isEmpty()) {
      put(hints, "command", command.getFirst());
    }
    if (command.size() > 1) {
      put(hints, "argv", String.join(" ", command.subList(1, command.size())));
    }
    String ranks = System.getenv("OMPI_COMM_WORLD_SIZE");
    if (ranks != null) {
      put(hints, "maxprocs", ranks);
    }
    return hints;
  }

  private static Hints of(Session session, boolean isOfJob) {
    Hints hints = new Hints();
    String javaCommand = System.getProperty("sun.java.command", "");
    if (!javaCommand.isEmpty()) {
      String[] command = javaCommand.split(" ", 2);
      put(hints, "command", command[0]);
      if (command.length > 1) {
        put(hints, "argv", command[1]);
      }
    }
    if (isOfJob) {
      String ranks = String.valueOf(session.engine().size());
      put(hints, "maxprocs", ranks);
      put(hints, "soft", ranks);
      put(hints, "host", session.world().processorName());
      // Open MPI's own keys, for which the job is one application.
      put(hints, "ompi_np", ranks);
      put(hints, "ompi_num_apps", "1");
      put(hints, "ompi_first_rank", "0");
    }
    put(hints, "arch", System.getProperty("os.arch"));
    put(hints, "wdir", System.getProperty("user.dir"));
    return hints;
  }

  private static void put(Hints hints, String key, String value) {
    hints.set(key, value.substring(0, Math.min(value.length(), Hints.LONGEST_VALUE)));
  }
}
