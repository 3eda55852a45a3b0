package mpi;

import static org.hawser.internal.error.Arguments.present;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.hawser.internal.core.comm.CollectiveCall;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Construction;
import org.hawser.internal.core.comm.DistributedGraph;
import org.hawser.internal.core.comm.Graph;
import org.hawser.internal.core.comm.GridTopology;
import org.hawser.internal.core.comm.Operator;
import org.hawser.internal.core.comm.Topology;
import org.hawser.internal.core.dynamic.Spawner.Program;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** A communicator within one group. */
public class Intracomm extends Comm {
  Intracomm(@Nullable CommState communicator, ErrorScope errors) {
    super(communicator, errors);
  }

  @Override
  Intracomm sibling(CommState other) {
    return new Intracomm(other, errors.inherited());
  }

  private static boolean joinsShared(int splitType) {
    if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
      throw new MpiError(ErrorClass.ARG, splitType + " is not TYPE_SHARED or UNDEFINED");
    }
    return splitType == TYPE_SHARED;
  }

  /** Objects travel whole, so their result is made in one place before it is cut. */
  private void reduceAndScatter(
      JavaBuffer send, JavaBuffer receive, int[] counts, Operator<JavaBuffer> op) {
    CollectiveCall on = live().blocking();
    long[] shares = shares(counts);
    if (!send.holdsObjects()) {
      on.reduceScatter(send, receive, shares, op);
      return;
    }
    int[] starts = new int[shares.length];
    int total = 0;
    for (int i = 0; i < shares.length; i++) {
      starts[i] = (int) send.extents(total);
      total += counts[i];
    }
    Object result = send.buffer instanceof Object[] input ? input.clone() : null;
    on.reduce(
        new JavaBuffer(send.buffer, send.offset, total, send.type),
        new JavaBuffer(result, send.offset, total, send.type),
        op,
        0);
    on.scatter(
        JavaBlocks.blocks(result, send.offset, counts, starts, send.type, Dialect.MPI_JAVA),
        new JavaBuffer(receive.buffer, receive.offset, counts[live().rank()], send.type),
        0);
  }

  final GridTopology grid(int[] dims, boolean[] periods) {
    return new GridTopology(
        present(dims, "array of dimensions"), present(periods, "array of periods"), live().size());
  }

  final Graph graph(int[] index, int[] edges) {
    return new Graph(present(index, "index"), present(edges, "array of edges"), live().size());
  }

  private DistributedGraph assembled(
      int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
    return DistributedGraph.assemble(
        live(),
        present(sources, "array of sources"),
        present(degrees, "array of degrees"),
        present(destinations, "array of destinations"),
        weights);
  }

  private DistributedGraph adjacent(
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destinationWeights) {
    return new DistributedGraph(
        present(sources, "array of sources"),
        sourceWeights,
        present(destinations, "array of destinations"),
        destinationWeights,
        live().size());
  }

  private GraphComm connected(Topology graph) {
    return new GraphComm(Construction.connect(live(), graph), errors.inherited());
  }

  private Intercomm joined(CommState withOtherJob) {
    return new Intercomm(withOtherJob, errors.inherited());
  }

  private Intercomm spawned(int root, int @Nullable [] errcodes, Supplier<List<Program>> programs) {
    int[] codes = errcodes == null ? new int[0] : errcodes;
    Arrays.fill(codes, MPI.ERR_SPAWN);
    Intercomm children =
        joined(Session.current().otherJobs().spawner().spawn(live(), root, programs));
    Arrays.fill(codes, MPI.SUCCESS);
    return children;
  }

  private static List<Program> programs(
      String @Nullable [] commands,
      String @Nullable [][] argv,
      int @Nullable [] maxprocs,
      Info @Nullable [] info) {
    if (commands == null
        || commands.length == 0
        || maxprocs == null
        || maxprocs.length < commands.length
        || (argv != null && argv.length < commands.length)
        || (info != null && info.length < commands.length)) {
      throw new MpiError(ErrorClass.ARG, "the arrays need a command, and an entry for each");
    }
    List<Program> programs = new ArrayList<>();
    for (int i = 0; i < commands.length; i++) {
      programs.add(
          program(
              commands[i],
              argv == null ? null : argv[i],
              maxprocs[i],
              info == null ? null : info[i]));
    }
    return programs;
  }

  private static Program program(
      @Nullable String command, String @Nullable [] argv, int maxprocs, @Nullable Info info) {
    List<String> arguments = argv == null ? List.of() : Arrays.asList(argv);
    if (command == null || (argv != null && arguments.contains(null))) {
      throw new MpiError(ErrorClass.ARG, "the command or one of its arguments is null");
    }
    return new Program(command, arguments, maxprocs, Info.hintsOf(info).get("wdir"));
  }
}
