package org.hawser.internal.core.comm;

import java.util.function.BinaryOperator;
import org.hawser.internal.core.collective.ObjectPiece;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** A reduction as the program gave it. What it does may depend on the buffer of its operands. */
public interface Operator<B extends CallBuffer> {
  ReductionOp on(B operand);

  /** Maps MPI's {@code in} and {@code inout} to their result. */
  default BinaryOperator<ObjectPiece> onObjects(B operand) {
    throw new MpiError(ErrorClass.OP, "a predefined operation cannot take objects");
  }
}
