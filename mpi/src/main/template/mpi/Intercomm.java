package mpi;

import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** A communicator between two groups. Messages go to, and come from, the remote one. */
public final class Intercomm extends Comm {
  private static @Nullable Intercomm parent;

  Intercomm(@Nullable CommState communicator, ErrorScope errors) {
    super(communicator, errors);
  }

  @Override
  Intercomm sibling(CommState other) {
    return new Intercomm(other, errors.inherited());
  }

  private static synchronized Intercomm parent() {
    CommState spawner = Session.current().parent();
    if (parent == null) {
      parent = new Intercomm(spawner, ErrorScope.fatal());
    }
    return parent;
  }
}
