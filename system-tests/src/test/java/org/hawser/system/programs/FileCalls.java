package org.hawser.system.programs;

import static org.hawser.system.programs.Checks.refused;
import static org.hawser.system.programs.Checks.same;

import java.nio.IntBuffer;
import java.util.function.Function;
import mpi.Datatype;
import mpi.File;
import mpi.Info;
import mpi.MPI;
import mpi.Status;

/** Two ranks make every call of {@link File}, in the working directory. */
public final class FileCalls {
  private static final int MODE = MPI.MODE_CREATE | MPI.MODE_RDWR;

  private final int rank = MPI.COMM_WORLD.getRank();
  private final File file = new File(MPI.COMM_WORLD, "calls", MODE);
  private int round;

  private FileCalls() {}

  public static void main(String[] args) {
    MPI.Init(args);
    FileCalls calls = new FileCalls();
    calls.atOffsets();
    calls.atIndividualPointers();
    calls.atTheSharedPointer();
    calls.properties();
    calls.wrongCalls();
    System.out.println("passed");
    MPI.Finalize();
  }

  private void atOffsets() {
    Datatype t = MPI.INT;
    file.setView(0, t, t, "native");
    roundTrip(b -> file.writeAt(rank, b, 1, t), b -> file.readAt(rank, b, 1, t));
    roundTrip(b -> file.writeAtAll(rank, b, 1, t), b -> file.readAtAll(rank, b, 1, t));
    roundTrip(
        b -> file.iWriteAt(rank, b, 1, t).waitStatus(),
        b -> file.iReadAt(rank, b, 1, t).waitStatus());
    roundTrip(
        b -> file.iWriteAtAll(rank, b, 1, t).waitStatus(),
        b -> file.iReadAtAll(rank, b, 1, t).waitStatus());
    roundTrip(
        b -> {
          file.writeAtAllBegin(rank, b, 1, t);
          return file.writeAtAllEnd(b);
        },
        b -> {
          file.readAtAllBegin(rank, b, 1, t);
          return file.readAtAllEnd(b);
        });
  }

  private void atIndividualPointers() {
    Datatype t = MPI.INT;
    file.setView(4L * rank, t, t, "external32", MPI.INFO_NULL);
    roundTrip(b -> file.write(b, 1, t), b -> file.read(b, 1, t));
    roundTrip(b -> file.writeAll(b, 1, t), b -> file.readAll(b, 1, t));
    roundTrip(b -> file.iWrite(b, 1, t).waitStatus(), b -> file.iRead(b, 1, t).waitStatus());
    roundTrip(b -> file.iWriteAll(b, 1, t).waitStatus(), b -> file.iReadAll(b, 1, t).waitStatus());
    roundTrip(
        b -> {
          file.writeAllBegin(b, 1, t);
          return file.writeAllEnd(b);
        },
        b -> {
          file.readAllBegin(b, 1, t);
          return file.readAllEnd(b);
        });
    same(file.getPosition(), 1L);
    same(file.getByteOffset(1), 4L * rank + 4);
  }

  private void atTheSharedPointer() {
    Datatype t = MPI.INT;
    file.setView(0, t, t, "internal");
    roundTrip(b -> file.writeShared(b, 1, t), b -> file.readShared(b, 1, t));
    roundTrip(
        b -> file.iWriteShared(b, 1, t).waitStatus(), b -> file.iReadShared(b, 1, t).waitStatus());
    roundTrip(b -> file.writeOrdered(b, 1, t), b -> file.readOrdered(b, 1, t));
    roundTrip(
        b -> {
          file.writeOrderedBegin(b, 1, t);
          return file.writeOrderedEnd(b);
        },
        b -> {
          file.readOrderedBegin(b, 1, t);
          return file.readOrderedEnd(b);
        });
    same(file.getPositionShared(), 2L);
  }

  /** Each rank writes a new int from the start, and reads one back. */
  private void roundTrip(Function<IntBuffer, Status> write, Function<IntBuffer, Status> read) {
    IntBuffer back = MPI.newIntBuffer(1);
    rewind();
    same(write.apply(IntBuffer.wrap(new int[] {++round})).getCount(MPI.INT), 1);
    rewind();
    same(read.apply(back).getCount(MPI.INT), 1);
    same(back.get(0), round);
    same(file.getSize(), 8L);
  }

  private void rewind() {
    file.seek(-file.getPosition(), MPI.SEEK_CUR);
    file.seekShared(0, MPI.SEEK_SET);
  }

  private void properties() {
    Datatype pair = Datatype.createVector(2, 1, 3, MPI.INT);
    pair.commit();
    file.setView(8, MPI.INT, pair, "native");
    same(file.getTypeExtent(pair), 4);
    pair.free();
    file.getView().getFileType().free();
    same(file.getView().getFileType().getExtent(), 4);
    same(file.getView().getEType(), MPI.INT);
    same(file.getView().getDisp(), 8L);
    same(file.getView().getDataRep(), "native");

    file.preallocate(100);
    file.setSize(24);
    file.sync();
    file.seek(0, MPI.SEEK_END);
    same(file.getPosition(), 2L);
    file.setAtomicity(true);
    same(file.getAtomicity(), true);
    same(file.iReadAt(1, new int[5], 5, MPI.INT).waitStatus().getCount(MPI.INT), 1);
    same(file.getAMode(), MODE);
    same(file.getGroup().getSize(), 2);
    Info info = new Info();
    info.set("access_style", "random");
    file.setInfo(info);
    same(file.getInfo().get("access_style"), "random");
    same(file.getErrhandler(), MPI.ERRORS_RETURN);
    file.setErrhandler(MPI.ERRORS_RETURN);
    file.callErrhandler(MPI.ERR_IO);
  }

  private void wrongCalls() {
    int[] one = new int[1];
    refused(
        MPI.ERR_NO_SUCH_FILE,
        "new File: cannot open absent",
        () -> new File(MPI.COMM_WORLD, "absent", MPI.MODE_RDONLY));
    refused(MPI.ERR_BUFFER, "File.write", () -> file.write(one, 2, MPI.INT));
    refused(MPI.ERR_BUFFER, "File.writeOrdered", () -> file.writeOrdered(one, 1 + rank, MPI.INT));
    refused(MPI.ERR_TYPE, "OBJECT", () -> file.write(new Object[1], 1, MPI.OBJECT));
    refused(MPI.ERR_ARG, "whence", () -> file.seek(0, 0));
    file.readAllBegin(one, 1, MPI.INT);
    refused(MPI.ERR_IO, "waiting for its readAllEnd", () -> file.readAllBegin(one, 1, MPI.INT));
    refused(MPI.ERR_IO, "waiting for its readAllEnd", file::close);
    refused(MPI.ERR_IO, "writeAllBegin has not", () -> file.writeAllEnd(one));
    file.readAllEnd(one);
    file.close();
    refused(MPI.ERR_FILE, "closed", file::getSize);
    if (rank == 0) {
      File.delete("calls");
      refused(MPI.ERR_NO_SUCH_FILE, "File.delete", () -> File.delete("calls", MPI.INFO_NULL));
    }
  }
}
