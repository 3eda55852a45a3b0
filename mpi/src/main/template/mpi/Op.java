package mpi;

import static org.hawser.internal.error.Arguments.present;

import org.hawser.internal.core.comm.Operator;
import org.hawser.internal.datatype.BasicType;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** A reduction. Its operands are always combined in the order of their ranks. */
public final class Op implements Freeable {
  private final boolean isCommutative;

  /** Null once freed. */
  private @Nullable Operator<JavaBuffer> inOpenMpi;

  private @Nullable Operator<JavaBuffer> inMpiJava;

  /** {@code onBytes} is for Java's bytes, but not for those of {@link org.hawser.CTypes}. */
  private record Predefined(PredefinedOp usual, PredefinedOp onBytes)
      implements Operator<JavaBuffer> {
    @Override
    public ReductionOp on(JavaBuffer operand) {
      return onBytes != usual && operand.map().basic() == BasicType.BYTE && !operand.type.isOfC
          ? onBytes
          : usual;
    }
  }

  Op(PredefinedOp predefined) {
    this(predefined, predefined);
  }

  /** Bytes are unsigned in Open MPI's dialect, and in mpiJava's signed as in Java. */
  Op(PredefinedOp signed, PredefinedOp unsigned) {
    this.isCommutative = signed.isCommutative();
    this.inOpenMpi = new Predefined(signed, unsigned);
    this.inMpiJava = new Predefined(signed, signed);
  }

  public Op(UserFunction function, boolean commute) {
    this(UserCall.of(given(function, Dialect.OPEN_MPI)), commute);
  }

  public Op(User_function function, boolean commute) throws MPIException {
    this(UserCall.of(given(function, Dialect.MPI_JAVA)), commute);
  }

  private Op(UserCall function, boolean commute) {
    this.isCommutative = commute;
    this.inOpenMpi = function;
    this.inMpiJava = function;
  }

  public boolean isCommutative() {
    return isCommutative;
  }

  public boolean isNull() {
    return inOpenMpi == null;
  }

  static Operator<JavaBuffer> operator(@Nullable Op op, Dialect dialect) {
    Operator<JavaBuffer> operator =
        op == null ? null : dialect == Dialect.MPI_JAVA ? op.inMpiJava : op.inOpenMpi;
    if (operator == null) {
      throw new MpiError(ErrorClass.OP, "the operation is null or freed");
    }
    return operator;
  }

  private static <T> T given(@Nullable T function, Dialect dialect) {
    try {
      return present(function, "function");
    } catch (MpiError e) {
      throw dialect.raise("new Op", e);
    }
  }

  private void release() {
    if (!(inOpenMpi instanceof UserCall)) {
      throw new MpiError(ErrorClass.OP, "a predefined or null operation cannot be freed");
    }
    inOpenMpi = null;
    inMpiJava = null;
  }
}
