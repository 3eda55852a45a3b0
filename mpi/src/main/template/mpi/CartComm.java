package mpi;

import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.error.ErrorScope;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid, in row-major order. */
public class CartComm extends Intracomm {
  CartComm(@Nullable CommState communicator, ErrorScope errors) {
    super(communicator, errors);
  }

  @Override
  CartComm sibling(CommState other) {
    return new CartComm(other, errors.inherited());
  }
}
