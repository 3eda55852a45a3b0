package mpi;

import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.error.ErrorScope;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a graph, which may be a distributed one. */
public class GraphComm extends Intracomm {
  GraphComm(@Nullable CommState communicator, ErrorScope errors) {
    super(communicator, errors);
  }

  @Override
  GraphComm sibling(CommState other) {
    return new GraphComm(other, errors.inherited());
  }
}
