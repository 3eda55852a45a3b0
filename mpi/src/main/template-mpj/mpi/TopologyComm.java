// Repeat for $shape: cart, graph
package mpi;

import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.error.ErrorScope;
import org.jspecify.annotations.Nullable;

/** A {@link $ShapeComm} with the methods of the mpiJava dialect. */
public final class $Shapecomm extends $ShapeComm {
  $Shapecomm(@Nullable CommState communicator, ErrorScope errors) {
    super(communicator, errors);
  }

  @Override
  $Shapecomm sibling(CommState other) {
    return new $Shapecomm(other, errors.inherited());
  }
}
