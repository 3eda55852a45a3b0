package org.hawser.system.programs;

import java.nio.ByteBuffer;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;

/** Writes the values of {@code external32.c} to a file named by its argument, in external32. */
public final class External32Writer {
  private External32Writer() {}

  public static void main(String[] args) {
    MPI.Init(args);
    File file = new File(MPI.COMM_SELF, args[0], MPI.MODE_CREATE | MPI.MODE_WRONLY);
    file.setView(0, MPI.BYTE, MPI.BYTE, "external32");
    file.write(new byte[] {1, -2}, 2, MPI.BYTE);
    file.write(new boolean[] {true, false}, 2, MPI.BOOLEAN);
    file.write(new char[] {0x0102, 0xfffe}, 2, MPI.CHAR);
    file.write(new short[] {0x0102, -2}, 2, MPI.SHORT);
    file.write(new int[] {0x01020304, -2}, 2, MPI.INT);
    file.write(new long[] {0x0102030405060708L, -2}, 2, MPI.LONG);
    file.write(new float[] {0.1f, -0.0f}, 2, MPI.FLOAT);
    file.write(new double[] {0.1, Double.MIN_VALUE}, 2, MPI.DOUBLE);
    file.write(new float[] {0.1f, -2.5f}, 1, MPI.FLOAT_COMPLEX);
    file.write(new double[] {0.1, -2.5}, 1, MPI.DOUBLE_COMPLEX);
    Datatype everyOther = Datatype.createVector(2, 1, 2, MPI.INT);
    everyOther.commit();
    file.write(new int[] {1, 2, 3}, 1, everyOther);
    Datatype struct =
        Datatype.createStruct(
            new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.SHORT, MPI.DOUBLE});
    struct.commit();
    ByteBuffer record = MPI.newByteBuffer(16).putShort(0, (short) 7).putDouble(8, 0.1);
    file.write(record, 1, struct);
    file.close();
    MPI.Finalize();
  }
}
