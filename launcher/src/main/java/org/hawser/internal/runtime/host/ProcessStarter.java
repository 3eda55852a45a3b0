package org.hawser.internal.runtime.host;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.checkpoint.HostsShare;
import org.hawser.internal.runtime.cpus.Affinity;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.pmi.PmiService;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.program.JvmMemory;
import org.hawser.internal.runtime.program.Preloads;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.program.TwinLibrary;
import org.hawser.internal.runtime.program.UserEnvironment;
import org.hawser.internal.wire.ControlMessage;
import org.jspecify.annotations.Nullable;

/**
 * Gives each process on this machine its command and its environment, and starts it. Any thread may
 * call it.
 */
final class ProcessStarter {
  private static final String GROUP_VARIABLE = "HAWSER_GROUP";

  /** What a process is given of the job's services on this machine. */
  record Surroundings(JobFiles files, Journals journals, Orphans orphans, PmiService pmi) {}

  private final Installation installation;
  private final JobShape shape;
  private final Map<String, String> variables;
  private final JobSettings settings;
  private final Map<Integer, Program> programs;

  /** Those that were first placed here, in order. A copy that comes from elsewhere is not one. */
  private final int[] processes;

  /** The JVMs that may be running on this machine at once. */
  private final int sharers;

  private final List<Affinity.Binding> bindings;
  private boolean hasPutBack;

  /** Throws, in words for the user, unless these processes can run here. It changes nothing. */
  ProcessStarter(
      Installation installation,
      JobShape shape,
      Map<String, String> variables,
      JobSettings settings,
      int host,
      Map<Integer, Program> programs)
      throws IOException {
    this.installation = installation;
    this.shape = shape;
    this.variables = variables;
    this.settings = settings;
    this.programs = programs;
    processes = programs.keySet().stream().mapToInt(Integer::intValue).sorted().toArray();
    bindings = settings.affinity().here(processes);
    int jvms = (int) programs.values().stream().filter(Program::isJvm).count();
    sharers = processes.length == 0 ? 0 : Math.max(jvms, settings.neighboursByHost()[host]);
    HostsShare checkpoints = settings.checkpoints();
    if (checkpoints != null) {
      Set<Integer> ranks = new TreeSet<>();
      Arrays.stream(processes).forEach(process -> ranks.add(shape.rankOf(process)));
      checkpoints.check(ranks, TwinLibrary.restorerOf(installation));
    }
  }

  /** Continues a sentence that starts with the process's name. */
  String binding(int process) {
    return bindings.get(Arrays.binarySearch(processes, process)).report();
  }

  /** The first incarnation, which in a job that is resumed starts from its rank's checkpoint. */
  Process startFirst(int process, Redirect input, Surroundings around) throws IOException {
    HostsShare checkpoints = settings.checkpoints();
    if (checkpoints == null) {
      return start(process, input, null, around);
    }
    putBackOnce(checkpoints);
    return start(process, input, checkpoints.imageOf(shape.rankOf(process)), around);
  }

  private synchronized void putBackOnce(HostsShare checkpoints) throws IOException {
    if (!hasPutBack) {
      checkpoints.putBack();
      hasPutBack = true;
    }
  }

  /** From its {@code image}, or else from the program's beginning. */
  Process start(int process, Redirect input, @Nullable Path image, Surroundings around)
      throws IOException {
    Program program =
        image == null ? requireNonNull(programs.get(process)) : restorerOf(image, around.files());
    int seat = Arrays.binarySearch(processes, process);
    int rank = settings.pmi().firstRank() + shape.rankOf(process);
    int replica = shape.replicaOf(process);
    List<String> command = new ArrayList<>(seat < 0 ? List.of() : bindings.get(seat).prefix());
    List<String> words = new ArrayList<>(program.commandFor(rank, replica));
    if (program.isJvm()) {
      words.addAll(1, JvmMemory.options(program, sharers));
    }
    command.addAll(words);
    ProcessBuilder builder = new ProcessBuilder(command);
    Map<String, String> environment = builder.environment();
    UserEnvironment.restore(environment);
    PmiService.scrub(environment);
    environment.putAll(program.environment());
    JvmMemory.addVariables(program, environment);
    environment.remove(ControlMessage.SECRET_VARIABLE); // Those of an enclosing job.
    environment.remove(ControlMessage.SOCKET_VARIABLE);
    environment.putAll(variables);
    environment.put(GROUP_VARIABLE, settings.pmi().name());
    environment.put(ControlMessage.RANK_VARIABLE, Integer.toString(rank));
    environment.put(ControlMessage.REPLICA_VARIABLE, Integer.toString(replica));
    if (settings.servesHawser()) {
      environment.put(ControlMessage.SOCKET_VARIABLE, around.files().socket().toString());
    }
    if (settings.pmi().protocol() != PmiProtocol.NONE) {
      RankVariables.put(environment, rank, shape.ranks(), seat, processes.length);
    }
    around.pmi().addVariables(rank, environment);
    around.journals().equip(process, image == null ? program : null, environment);
    Preloads.allowFor(environment);
    environment.put(Orphans.VARIABLE, around.orphans().markOf(process));
    return builder.directory(program.directory().toFile()).redirectInput(input).start();
  }

  private Program restorerOf(Path image, JobFiles files) throws IOException {
    String restorer = TwinLibrary.restorerOf(installation).toString();
    String carried = files.directory().toRealPath().resolve("carried").toString();
    return new Program(List.of(restorer, image.toString(), carried), false, Map.of(), Path.of("/"));
  }
}
