package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** A view of one {@link MPI#FLOAT_COMPLEX} in a buffer. An index counts complex numbers. */
public final class FloatComplex {
  private final FloatBuffer parts;
  private final int real;

  private FloatComplex(FloatBuffer parts, int index) {
    this.parts = parts;
    this.real = Math.multiplyExact(2, index);
  }

  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(buffer, index);
  }

  public static FloatComplex get(float[] array) {
    return get(array, 0);
  }

  public static FloatComplex get(float[] array, int index) {
    return get(FloatBuffer.wrap(array), index);
  }

  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  public static FloatComplex get(ByteBuffer buffer, int index) {
    return get(buffer.asFloatBuffer(), index);
  }

  public float getReal() {
    return parts.get(real);
  }

  public float getImag() {
    return parts.get(real + 1);
  }

  public void putReal(float value) {
    parts.put(real, value);
  }

  public void putImag(float value) {
    parts.put(real + 1, value);
  }

  /** A buffer that starts at this number. */
  public FloatBuffer getBuffer() {
    return MPI.slice(parts, real);
  }
}
