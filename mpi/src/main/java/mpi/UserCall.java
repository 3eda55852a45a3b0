package mpi;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.function.BinaryOperator;
import org.hawser.internal.core.collective.ObjectPiece;
import org.hawser.internal.core.comm.Operator;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.Reversed;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.UserOp;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** A program's reduction function of either dialect, adapted to the engine. */
abstract class UserCall implements Operator<JavaBuffer> {
  static UserCall of(User_function function) {
    return new UserCall() {
      @Override
      Primitive elementFor(Datatype type, @Nullable Object buffer) {
        return type.element();
      }

      @Override
      void call(Object in, Object inOut, int offset, int count, Datatype type) {
        function.Call(in, offset, inOut, offset, count, type);
      }
    };
  }

  static UserCall of(UserFunction function) {
    boolean takesBuffers = overridesBufferForm(function);
    return new UserCall() {
      @Override
      Primitive elementFor(Datatype type, @Nullable Object buffer) {
        if (takesBuffers && type.base() != Primitive.BOOLEAN) {
          return Primitive.BYTE;
        }
        // INT2 counts in bytes, but a program that keeps its pairs as ints wants ints.
        boolean followsBuffer = buffer != null && Buffers.elementOf(buffer) == type.element();
        return followsBuffer ? type.element() : type.base();
      }

      @Override
      void call(Object in, Object inOut, int offset, int count, Datatype type) {
        if (takesBuffers && in instanceof byte[] left && inOut instanceof byte[] right) {
          function.call(MPI.slice(left, offset), MPI.slice(right, offset), count, type);
        } else if (offset == 0) {
          function.call(in, inOut, count, type);
        } else {
          throw new MpiError(ErrorClass.TYPE, "the datatype starts before the function's arrays");
        }
      }
    };
  }

  /** What the arrays that the function gets are made of. */
  abstract Primitive elementFor(Datatype type, @Nullable Object buffer);

  abstract void call(Object in, Object inOut, int offset, int count, Datatype type);

  @Override
  public final ReductionOp on(JavaBuffer operand) {
    Datatype type = operand.type;
    TypeMap _ = operand.map();
    Primitive element = elementFor(type, operand.buffer);
    return new UserOp() {
      @Override
      protected Object allocate(long bytes) {
        Object array = element.newArray(bytes);
        if (Primitive.ofArray(array) != element) {
          throw new MpiError(
              ErrorClass.COUNT, bytes + " bytes are too many for a user's operation");
        }
        return BufferOrder.view(array, array);
      }

      @Override
      protected void apply(Object in, Object inOut, long origin, long count) {
        call(
            Reversed.unwrap(in),
            Reversed.unwrap(inOut),
            (int) (origin / element.size()),
            (int) count,
            type);
      }
    };
  }

  /** The function gets the objects in arrays like the operand's. */
  @Override
  public final BinaryOperator<ObjectPiece> onObjects(JavaBuffer operand) {
    Object buffer = operand.buffer;
    Datatype type = operand.type;
    int count = operand.count;
    TypeMap map = Datatype.mapOf(type);
    Class<?> element =
        buffer instanceof Object[] ? buffer.getClass().getComponentType() : Object.class;
    int offset = count == 0 ? 0 : (int) Math.max(0, -map.dataStart(count));
    int length = count == 0 ? 0 : offset + (int) Math.max(map.dataEnd(count), count * map.extent());
    return (left, right) -> {
      Object in = Array.newInstance(element, length);
      Object inOut = Array.newInstance(element, length);
      ObjectItems result = new ObjectItems(inOut, offset, count, type);
      new ObjectItems(in, offset, count, type).deserialize(left.serialized(), left.elements());
      result.deserialize(right.serialized(), right.elements());
      try {
        call(in, inOut, offset, count, type);
      } catch (RuntimeException e) {
        throw new MpiError(ErrorClass.OP, "the user's operation threw " + e, e);
      }
      return ObjectPiece.of(result.serialize(), result.elements());
    };
  }

  private static boolean overridesBufferForm(UserFunction function) {
    try {
      return function
              .getClass()
              .getMethod("call", ByteBuffer.class, ByteBuffer.class, int.class, Datatype.class)
              .getDeclaringClass()
          != UserFunction.class;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("UserFunction declares this method", e);
    }
  }
}
