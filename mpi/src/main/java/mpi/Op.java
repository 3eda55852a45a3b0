package mpi;

import org.hawser.internal.datatype.BasicType;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Reduction;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** A reduction. Its operands are always combined in the order of their ranks. */
public final class Op implements Freeable {
  private static final Op SIGNED_MAX = new Op(PredefinedOp.MAX);
  private static final Op SIGNED_MIN = new Op(PredefinedOp.MIN);

  private final @Nullable PredefinedOp predefined;
  private final boolean isCommutative;
  private @Nullable UserCall function;

  Op(PredefinedOp predefined) {
    this.predefined = predefined;
    this.isCommutative = predefined != PredefinedOp.REPLACE && predefined != PredefinedOp.NO_OP;
  }

  public Op(UserFunction function, boolean commute) {
    this(UserCall.of(ErrorPolicy.WORLD.present(function, "function")), commute);
  }

  public Op(User_function function, boolean commute) throws MPIException {
    this(UserCall.of(ErrorPolicy.WORLD.present(function, "function")), commute);
  }

  private Op(UserCall function, boolean commute) {
    this.predefined = null;
    this.isCommutative = commute;
    this.function = function;
  }

  public boolean isCommutative() {
    return isCommutative;
  }

  @Override
  public void free() throws MPIException {
    if (function == null) {
      throw ErrorPolicy.WORLD.raise(
          ErrorClass.OP, "a predefined or null operation cannot be freed");
    }
    function = null;
  }

  public boolean isNull() {
    return predefined == null && function == null;
  }

  /**
   * What {@code op} does to items of {@code type} in {@code buffer}. It throws {@link MpiError}.
   */
  static Reduction reductionOf(@Nullable Op op, Datatype type, @Nullable Object buffer) {
    PredefinedOp predefined = op == null ? null : op.predefined;
    if (predefined == null) {
      return functionOf(op).onPrimitives(type, buffer);
    } else if ((MPI.MAX.equals(op) || MPI.MIN.equals(op)) && holdsJavaBytes(type)) {
      return MPI.MAX.equals(op) ? PredefinedOp.UNSIGNED_MAX : PredefinedOp.UNSIGNED_MIN;
    }
    return predefined;
  }

  private static boolean holdsJavaBytes(Datatype type) {
    return Datatype.mapOf(type).basic() == BasicType.BYTE && !type.isOfC;
  }

  /** For mpiJava's calls, in which bytes are signed as in Java. */
  static Op signed(Op op) {
    return MPI.MAX.equals(op) ? SIGNED_MAX : MPI.MIN.equals(op) ? SIGNED_MIN : op;
  }

  /** The program's function in {@code op}. It throws {@link MpiError}. */
  static UserCall functionOf(@Nullable Op op) {
    if (op == null || op.isNull()) {
      throw new MpiError(ErrorClass.OP, "the operation is null or freed");
    } else if (op.function == null) {
      throw new MpiError(ErrorClass.OP, "the operation " + op.predefined + " cannot take objects");
    }
    return op.function;
  }
}
