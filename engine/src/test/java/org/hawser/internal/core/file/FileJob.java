package org.hawser.internal.core.file;

import static org.hawser.internal.core.file.AccessMode.CREATE;
import static org.hawser.internal.core.file.AccessMode.READ_WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.process.LocalJob;

/** One rank of a test job that works on files. */
record FileJob(CommState everyone, SharingGroup members) {
  interface Program {
    void run(FileJob job, ParallelFile file);
  }

  static void run(int ranks, Consumer<FileJob> program) {
    LocalJob.run(
        ranks,
        engine -> {
          CommState everyone = new WorldState(engine, 0).everyone();
          program.accept(new FileJob(everyone, new SharingGroup(everyone)));
        });
  }

  /** Runs with {@code path} open for reading and writing. */
  static void run(int ranks, Path path, Program program) {
    run(
        ranks,
        job -> {
          ParallelFile file = job.open(path, CREATE | READ_WRITE);
          program.run(job, file);
          file.close();
        });
  }

  static TypedItems ints(int... values) {
    return new TypedItems(values, 0, values.length, Types.INT);
  }

  static TypedItems bytes(byte[] values) {
    return new TypedItems(values, 0, values.length, Types.BYTE);
  }

  static int[] intsIn(Path path) throws IOException {
    var all =
        ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.nativeOrder()).asIntBuffer();
    int[] values = new int[all.remaining()];
    all.get(values);
    return values;
  }

  int rank() {
    return members.rank();
  }

  ParallelFile open(Path path, int mode) {
    return open(path.toString(), mode);
  }

  ParallelFile open(String name, int mode) {
    return new ParallelFile(
        new SharingGroup(everyone), () -> FileName.of(name), new AccessMode(mode), null);
  }
}
