package org.hawser.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.api.Checks.NEXT;
import static org.hawser.system.api.Checks.PREVIOUS;
import static org.hawser.system.api.Checks.RANK;
import static org.hawser.system.api.Checks.WORLD;
import static org.hawser.system.api.Checks.assertFails;
import static org.hawser.system.api.Checks.ints;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import mpi.Datatype;
import mpi.Int2;
import mpi.MPI;
import mpi.Request;
import mpi.Status;
import mpi.Struct;

/** Derived datatypes, structs and packing, in Open MPI's dialect. */
public final class DatatypeChecks {
  private DatatypeChecks() {}

  public static void aColumnIsSentAndCountedInElements() {
    Datatype column = Datatype.createVector(3, 1, 4, MPI.INT);
    column.commit();
    assertThat(column.getSize()).isEqualTo(3);
    assertThat(column.getExtent()).isEqualTo(9);
    int[] received = new int[3];
    WORLD.send(MPI.slice(ints(12, i -> i), 1), 1, column, NEXT, 0);
    WORLD.recv(received, 3, MPI.INT, PREVIOUS, 0);
    assertThat(received).containsExactly(1, 5, 9);
    WORLD.send(received, 2, MPI.INT, NEXT, 0);
    Status status = WORLD.recv(new int[9], 1, column, PREVIOUS, 0);
    assertThat(status.getCount(column)).isEqualTo(MPI.UNDEFINED);
    assertThat(status.getElements(column)).isEqualTo(2);
    status.setElements(column, 6);
    assertThat(status.getCount(column)).isEqualTo(2);
  }

  public static void displacementsOfTheHFormsCountBytes() {
    int[] lengths = {1, 2};
    assertThat(picked(Datatype.createHVector(2, 1, 12, MPI.INT), 1)).containsExactly(0, 3);
    assertThat(picked(Datatype.createIndexed(lengths, new int[] {4, 1}, MPI.INT), 1))
        .containsExactly(4, 1, 2);
    assertThat(picked(Datatype.createHIndexed(lengths, new int[] {4, 12}, MPI.INT), 1))
        .containsExactly(1, 3, 4);
    assertThat(picked(Datatype.createResized(MPI.INT, 0, 8), 3)).containsExactly(0, 2, 4);
    assertThat(picked(Datatype.createContiguous(2, MPI.INT).dup(), 2)).containsExactly(0, 1, 2, 3);
  }

  public static void aNegativeStrideReachesBackFromASlice() {
    Datatype backwards = Datatype.createVector(3, 1, -1, MPI.INT);
    backwards.commit();
    IntBuffer direct = MPI.newIntBuffer(4).put(new int[] {1, 2, 3, 4});
    int[] received = new int[4];
    WORLD.send(MPI.slice(direct, 2), 1, backwards, NEXT, 0);
    WORLD.recv(MPI.slice(received, 3), 1, backwards, PREVIOUS, 0);
    assertThat(received).containsExactly(0, 1, 2, 3);
  }

  public static void aFreedTypeServesItsOperationsAndDescendants() {
    Datatype pair = Datatype.createVector(2, 1, 2, MPI.INT);
    Datatype two = Datatype.createContiguous(2, pair);
    pair.commit();
    int[] received = new int[3];
    Request receive = WORLD.iRecv(received, 1, pair, PREVIOUS, 0);
    pair.free();
    WORLD.send(new int[] {1, 2}, 2, MPI.INT, NEXT, 0);
    receive.waitFor();
    assertThat(received).containsExactly(1, 0, 2);
    assertThat(picked(two, 1)).containsExactly(0, 2, 3, 5);
  }

  public static void structsCarryTheirFields() {
    Particle particle = new Particle();
    assertThat(particle.getExtent()).isEqualTo(40);
    ByteBuffer sent = MPI.newByteBuffer(80);
    byte[] received = new byte[80];
    particle.<Particle.View>getData(sent, 1).fill(RANK);
    WORLD.sendRecv(
        sent, 2, particle.getType(), NEXT, 0, received, 2, particle.getType(), PREVIOUS, 0);
    assertThat(particle.<Particle.View>getData(received, 1).describe())
        .isEqualTo("x 0.5 " + PREVIOUS);
  }

  public static void packedItemsAreUnpackedInOrder() {
    byte[] packed = new byte[WORLD.packSize(2, MPI.INT) + WORLD.packSize(1, MPI.DOUBLE)];
    int end = WORLD.pack(new int[] {RANK, 9}, 2, MPI.INT, packed, 0);
    end = WORLD.pack(MPI.newDoubleBuffer(1).put(2.5), 1, MPI.DOUBLE, packed, end);
    WORLD.sendRecvReplace(packed, end, MPI.PACKED, NEXT, 0, PREVIOUS, 0);
    int[] ints = new int[2];
    double[] doubles = new double[1];
    int position = WORLD.unpack(packed, 0, ints, 2, MPI.INT);
    assertThat(WORLD.unpack(packed, position, doubles, 1, MPI.DOUBLE)).isEqualTo(packed.length);
    assertThat(ints).containsExactly(PREVIOUS, 9);
    assertThat(doubles).containsExactly(2.5);
  }

  public static void datatypesKeepNamesAndAttributes() {
    int key = Datatype.createKeyval();
    Datatype type = MPI.INT.dup();
    type.setName("mine");
    type.setAttr(key, "value");
    assertThat(type.dup().getAttr(key)).isEqualTo("value");
    assertThat(MPI.INT.getAttr(key)).isNull();
    assertThat(type.getName() + MPI.INT.getName()).isEqualTo("mineMPI_INT");
    assertFails(MPI.ERR_KEYVAL, "COMMUNICATOR", () -> WORLD.getAttr(key));
    Datatype.freeKeyval(key);
  }

  /** The indices that {@code count} items of {@code type} take from an array of ints. */
  private static int[] picked(Datatype type, int count) {
    type.commit();
    int[] picked = new int[count * type.getSize()];
    MPI.COMM_SELF.sendRecv(
        ints(16, i -> i), count, type, 0, 0, picked, picked.length, MPI.INT, 0, 0);
    return picked;
  }

  private static final class Particle extends Struct {
    final int kind = addChar();
    final int position = setOffset(8).addDouble(3);
    final int owner = addStruct(MPI.int2);

    @Override
    protected View newData() {
      return new View();
    }

    final class View extends Struct.Data {
      void fill(int rank) {
        putChar(kind, 'x');
        putDouble(position, 2, 0.5);
        pair().putIndex(rank);
      }

      String describe() {
        return getChar(kind) + " " + getDouble(position, 2) + " " + pair().getIndex();
      }

      private Int2.Data pair() {
        return getData(MPI.int2, owner);
      }
    }
  }
}
