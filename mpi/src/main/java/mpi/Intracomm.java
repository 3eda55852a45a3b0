package mpi;

import org.hawser.internal.comm.Communicator;
import org.jspecify.annotations.Nullable;

/** A communicator within one group. */
public class Intracomm extends IntracommWithOffsets {
  Intracomm(@Nullable Communicator communicator, ErrorPolicy errors) {
    super(communicator, errors);
  }

  @Override
  public Intracomm clone() {
    return dup();
  }

  @Override
  public Intracomm dup() throws MPIException {
    return (Intracomm) super.dup();
  }

  @Override
  public Intracomm iDup() throws MPIException {
    return (Intracomm) super.iDup();
  }

  @Override
  public Intracomm dupWithInfo(Info info) throws MPIException {
    return (Intracomm) super.dupWithInfo(info);
  }

  @Override
  Intracomm sibling(Communicator other) {
    return new Intracomm(other, errors.inherited());
  }
}
