package org.hawser.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.HawserRuntime;
import org.hawser.ProcessGroup;
import org.hawser.ProcessTemplate;

/**
 * {@code runtime|hydra JOBS PROGRAM}: prints the milliseconds that a job of two processes takes,
 * when one follows another. As many jobs again run first, to warm up.
 */
public final class JobRate {
  private interface Starter {
    void run(int jobs) throws IOException, InterruptedException;
  }

  /** Of {@code /bin/true}, for the JVM to compile the runtime. */
  private static final int WARM_UP_JOBS = 1_000;

  private JobRate() {}

  static List<Row> rows(String work) {
    return List.of(
        row("/bin/true", 400, "/bin/true", work, 0.5),
        row("an MPICH hello world", 200, work + "/loops.mpich", work, 1.0));
  }

  private static Row row(String name, int jobs, String program, String work, double target) {
    List<Launch> launches = new ArrayList<>();
    for (String starter : List.of("runtime", "hydra")) {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      String classPath = System.getProperty("java.class.path", work);
      List<String> command =
          List.of(
              "env",
              "UCX_TLS=self,sm",
              java,
              "-cp",
              classPath,
              JobRate.class.getName(),
              starter,
              "" + jobs,
              program);
      launches.add(Launch.printing("mpiexec.hydra", command));
    }
    String title = "one job after another: " + name + ", 2 processes";
    return new Row(title, "ms", target, launches.getFirst(), List.of(launches.getLast()));
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    int jobs = Integer.parseInt(args[1]);
    try (HawserRuntime runtime = HawserRuntime.local(2)) {
      Starter starter =
          args[0].equals("hydra")
              ? count -> hydra(count, args[2])
              : count -> groups(runtime, count, args[2]);
      groups(runtime, args[0].equals("hydra") ? 0 : WARM_UP_JOBS, "/bin/true");
      starter.run(jobs);
      long start = System.nanoTime();
      starter.run(jobs);
      System.out.println((System.nanoTime() - start) / 1e6 / jobs);
    }
  }

  private static void groups(HawserRuntime runtime, int jobs, String program)
      throws IOException, InterruptedException {
    for (int job = 0; job < jobs; job++) {
      try (ProcessGroup group = runtime.mpiGroup().add(2, ProcessTemplate.of(program)).start()) {
        if (group.join() != 0) {
          throw new IOException(group.toString());
        }
      }
    }
  }

  /** From a shell, which starts a process more cheaply than a JVM does. */
  private static void hydra(int jobs, String program) throws IOException, InterruptedException {
    String loop = "for _ in $(seq $1); do mpiexec.hydra -iface lo -n 2 \"$2\" </dev/null; done";
    ProcessBuilder shell = new ProcessBuilder("sh", "-ec", loop, "sh", "" + jobs, program);
    if (shell.redirectOutput(Redirect.DISCARD).redirectError(Redirect.INHERIT).start().waitFor()
        != 0) {
      throw new IOException("mpiexec.hydra failed");
    }
  }
}
