package org.hawser.internal.core.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.internal.core.file.AccessMode.CREATE;
import static org.hawser.internal.core.file.AccessMode.EXCLUSIVE;
import static org.hawser.internal.core.file.AccessMode.READ_ONLY;
import static org.hawser.internal.core.file.AccessMode.READ_WRITE;
import static org.hawser.internal.core.file.AccessMode.SEQUENTIAL;
import static org.hawser.internal.core.file.AccessMode.WRITE_ONLY;
import static org.hawser.internal.core.file.Direction.READ;
import static org.hawser.internal.core.file.Direction.WRITE;
import static org.hawser.internal.core.file.FileJob.ints;
import static org.hawser.internal.error.ErrorClass.ACCESS;
import static org.hawser.internal.error.ErrorClass.AMODE;
import static org.hawser.internal.error.ErrorClass.ARG;
import static org.hawser.internal.error.ErrorClass.BAD_FILE;
import static org.hawser.internal.error.ErrorClass.FILE_EXISTS;
import static org.hawser.internal.error.ErrorClass.IO;
import static org.hawser.internal.error.ErrorClass.NOT_SAME;
import static org.hawser.internal.error.ErrorClass.NO_SPACE;
import static org.hawser.internal.error.ErrorClass.NO_SUCH_FILE;
import static org.hawser.internal.error.ErrorClass.TYPE;
import static org.hawser.internal.error.ErrorClass.UNSUPPORTED_DATAREP;
import static org.hawser.internal.error.ErrorClass.UNSUPPORTED_OPERATION;
import static org.hawser.internal.error.Refusals.assertRefused;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileErrorsTest {
  @TempDir Path directory;

  @Test
  void aFailedOpenFailsOnEveryRank() throws IOException {
    Path present = Files.writeString(directory.resolve("present"), "keep");
    Path absent = directory.resolve("absent");
    FileJob.run(
        2,
        job -> {
          assertRefused(NO_SUCH_FILE, absent + ": no such file", () -> job.open(absent, READ_ONLY));
          assertRefused(
              NO_SUCH_FILE, "no such", () -> job.open(absent.resolve("x"), CREATE | WRITE_ONLY));
          assertRefused(
              NO_SUCH_FILE,
              "absent",
              () -> job.open(job.rank() == 0 ? present : absent, READ_ONLY));
          assertRefused(
              FILE_EXISTS, "exists", () -> job.open(present, CREATE | EXCLUSIVE | WRITE_ONLY));
          assertRefused(BAD_FILE, "Is a directory", () -> job.open(directory, READ_ONLY));
          assertRefused(
              BAD_FILE, "too long", () -> job.open(directory.resolve("x".repeat(300)), READ_ONLY));
          assertRefused(BAD_FILE, "empty", () -> job.open(Path.of(""), READ_ONLY));
          assertRefused(AMODE, "exactly one", () -> job.open(present, CREATE));
          assertRefused(AMODE, "exactly one", () -> job.open(present, READ_ONLY | WRITE_ONLY));
          assertRefused(AMODE, "MODE_CREATE", () -> job.open(present, READ_ONLY | CREATE));
          assertRefused(AMODE, "MODE_SEQUENTIAL", () -> job.open(present, READ_WRITE | SEQUENTIAL));
          assertRefused(AMODE, "no file mode", () -> job.open(present, READ_ONLY | 1024));
          assertRefused(NOT_SAME, "access mode", () -> job.open(present, READ_ONLY << job.rank()));

          Engine engine = job.members().engine();
          assertRefused(
              NO_SUCH_FILE,
              "cannot delete",
              () -> ParallelFile.delete(engine, FileName.of(absent.toString())));
          assertRefused(
              BAD_FILE,
              "directory",
              () -> ParallelFile.delete(engine, FileName.of(directory.toString())));
          assertRefused(
              BAD_FILE, "invalid", () -> job.open(job.rank() == 0 ? "a" : "a\0b", READ_ONLY));
        });

    assertThat(present).hasContent("keep");
    assertThat(directory.toFile().list()).containsExactly("present");
  }

  @Test
  void theModeLimitsTheCalls() throws IOException {
    Path path = Files.writeString(directory.resolve("data"), "keep");
    FileJob.run(
        2,
        job -> {
          ParallelFile reader = job.open(path, READ_ONLY);
          assertRefused(ErrorClass.READ_ONLY, "MODE_RDONLY", () -> reader.access(WRITE, ints(1)));
          assertRefused(ErrorClass.READ_ONLY, "MODE_RDONLY", () -> reader.resize(0));
          assertRefused(ARG, "MODE_SEQUENTIAL", reader::currentDisplacement);
          reader.close();

          ParallelFile stream = job.open(path, WRITE_ONLY | SEQUENTIAL);
          assertRefused(ACCESS, "MODE_WRONLY", () -> stream.accessShared(READ, ints(1)));
          assertRefused(
              UNSUPPORTED_OPERATION, "MODE_SEQ", () -> stream.accessAt(WRITE, 0, ints(1)));
          assertRefused(UNSUPPORTED_OPERATION, "MODE_SEQ", () -> stream.access(WRITE, ints(1)));
          assertRefused(
              UNSUPPORTED_OPERATION, "MODE_SEQ", () -> stream.seekShared(0, Whence.START));
          stream.close();
        });

    assertThat(path).hasContent("keep");
  }

  @Test
  void badViewsAndOffsetsAreRefusedAndLeaveTheFileUsable() throws IOException {
    Path path = directory.resolve("data");
    TypeMap backwards = Types.indexed(new long[] {1, 1}, new long[] {1, 0}, Types.INT);
    TypeMap twice = Types.vector(2, 1, 0, Types.INT);
    FileJob.run(
        2,
        path,
        (job, file) -> {
          int rank = job.rank();
          TypeMap unlike = rank == 0 ? Types.INT : Types.LONG;
          assertRefused(
              ARG, "-1 is negative", () -> file.setView(-rank, Types.INT, Types.INT, "native"));
          assertRefused(IO, "out of order", () -> file.setView(0, Types.INT, backwards, "native"));
          assertRefused(IO, "overlaps", () -> file.setView(0, Types.INT, twice, "native"));
          assertRefused(
              TYPE, "whole number", () -> file.setView(0, Types.LONG, Types.INT, "native"));
          assertRefused(TYPE, "no data", () -> file.setView(0, Types.EMPTY, Types.INT, "native"));
          assertRefused(
              UNSUPPORTED_DATAREP, "xdr", () -> file.setView(0, Types.INT, Types.INT, "xdr"));
          assertRefused(NOT_SAME, "etype", () -> file.setView(0, unlike, unlike, "native"));
          assertRefused(NOT_SAME, "size", () -> file.resize(rank));
          assertRefused(NOT_SAME, "atomicity", () -> file.setAtomic(rank == 0));
          assertRefused(NOT_SAME, "offset", () -> file.seekShared(rank, Whence.START));
          assertRefused(ARG, "negative", () -> file.preallocate(-1));

          file.setView(0, Types.INT, Types.resized(Types.contiguous(2, Types.INT), 0, 4), "native");
          assertRefused(TYPE, "too small", () -> file.access(WRITE, ints(1, 2, 3)));
          assertThat(file.position()).isZero();
          file.setView(0, Types.INT, Types.EMPTY, "native");
          assertThat(file.access(WRITE, ints())).isZero();
          assertRefused(TYPE, "a view that has 0", () -> file.access(WRITE, ints(1)));

          file.setView(0, Types.LONG, Types.LONG, "native");
          assertRefused(TYPE, "whole number", () -> file.access(WRITE, ints(1)));
          assertRefused(
              TYPE, "whole number", () -> file.accessOrdered(WRITE, () -> ints(new int[1 + rank])));
          assertRefused(ARG, "negative", () -> file.accessAt(READ, -1, ints(1, 2)));
          assertRefused(ARG, "2^63", () -> file.accessAt(WRITE, Long.MAX_VALUE / 4, ints(1, 2)));
          assertRefused(ARG, "negative", () -> file.writeAtAll(-rank, () -> ints(1, 2)));
          assertRefused(TYPE, "whole number", () -> file.writeAll(() -> ints(new int[1 + rank])));
          assertThat(file.position()).isZero();
          assertRefused(ARG, "outside the view", () -> file.seek(-1, Whence.END));
          assertRefused(ARG, "outside the view", () -> file.seekShared(-1, Whence.CURRENT));
          file.accessOrdered(WRITE, () -> ints(rank, 7));
        });

    assertThat(FileJob.intsIn(path)).containsExactly(0, 7, 1, 7);
  }

  @Test
  void aTokenThatSomethingElseRemovedIsAnErrorAndNoHang() {
    FileJob.run(
        2,
        directory.resolve("data"),
        (job, file) -> {
          file.accessShared(WRITE, ints(1));
          job.members().barrier();
          if (job.rank() == 0) {
            File folder = directory.toFile().listFiles(File::isDirectory)[0];
            assertThat(folder.listFiles()[0].delete()).isTrue();
            assertRefused(ErrorClass.IO, "something else has changed", file::sharedPosition);
          }
        });
  }

  @Test
  void aFullDiskHasItsOwnErrorClass() {
    FileJob.run(
        1,
        job -> {
          LeaderIo leader = new LeaderIo(job.members().engine(), FileName.of("data"));
          LeaderIo.Action write =
              () -> {
                throw new IOException("No space left on device");
              };
          assertRefused(NO_SPACE, "data: No space left", () -> leader.run("write", write));
        });
  }
}
