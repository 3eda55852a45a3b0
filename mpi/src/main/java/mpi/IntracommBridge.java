package mpi;

import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.session.DialectBridge;

/** This package's end of the {@link DialectBridge}. */
final class IntracommBridge extends DialectBridge {
  @Override
  public CommState stateOf(Object handle) {
    return Comm.liveOf((Intracomm) handle);
  }

  @Override
  public Object handleOf(CommState state) {
    return state == MPI.COMM_WORLD.communicator ? MPI.COMM_WORLD : MPI.COMM_WORLD.child(state);
  }
}
