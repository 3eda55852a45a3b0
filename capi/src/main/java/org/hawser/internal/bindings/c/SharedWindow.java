package org.hawser.internal.bindings.c;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.comm.SpecialRanks;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.CFunctions;

/**
 * The memory of a window whose ranks load and store each other's parts, which follow one another.
 * It is a file without a name, which the other ranks open through {@code /proc}, so a kill leaves
 * nothing behind.
 */
final class SharedWindow {
  private static final int CLOSE_ON_EXEC = 1;
  private static final String CANNOT_SHARE =
      " cannot share memory; use a communicator from MPI_Comm_split_type";

  private final SharingGroup members;

  /** Of each rank: its size, its unit, its host, and whether its job has replicas. */
  private final long[][] parts;

  private final Arena arena = Arena.ofShared();
  private final long address;

  /** Collective. It fails on all ranks or on none. */
  SharedWindow(SharingGroup members, long bytes, long unit) {
    this.members = members;
    this.parts =
        members.gather(
            bytes,
            unit,
            members.world().processorName().hashCode(),
            members.engine().isJobReplicated() ? 1 : 0);
    for (long[] part : parts) {
      if (part[0] < 0) {
        throw new MpiError(ErrorClass.SIZE, "a rank's size " + part[0] + " is negative");
      } else if (part[3] != 0 && parts.length > 1) {
        throw members
            .engine()
            .refuse(
                new MpiError(ErrorClass.RMA_SHARED, "ranks in a job with replicas" + CANNOT_SHARE));
      } else if (part[2] != parts[0][2]) {
        throw new MpiError(ErrorClass.RMA_SHARED, "ranks on several hosts" + CANNOT_SHARE);
      }
    }
    this.address = map(Math.max(1, offsetOf(parts.length)));
  }

  private long map(long bytes) {
    int descriptor = members.rank() == 0 ? createFile(bytes) : -1;
    String own = "/proc/" + ProcessHandle.current().pid() + "/fd/" + descriptor;
    Path path = Path.of(members.broadcast(0, own));
    long mapped = 0;
    String failure = "another rank cannot map it";
    try (FileChannel file =
        FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena).address();
    } catch (IOException e) {
      failure = e.toString();
    }
    long[][] outcomes = members.gather(mapped == 0 ? 0 : 1);
    if (descriptor >= 0) {
      CFunctions.call("close", descriptor);
    }
    for (long[] outcome : outcomes) {
      if (outcome[0] == 0) {
        close();
        throw new MpiError(
            ErrorClass.NO_MEM, "cannot share " + bytes + " bytes of memory: " + failure);
      }
    }
    return mapped;
  }

  /** Returns a descriptor, or -1. */
  private int createFile(long bytes) {
    long name = arena.allocateFrom("hawser-window").address();
    int descriptor = (int) CFunctions.call("memfd_create", name, CLOSE_ON_EXEC);
    if (descriptor >= 0 && (int) CFunctions.call("ftruncate", descriptor, bytes) != 0) {
      CFunctions.call("close", descriptor);
      return -1;
    }
    return descriptor;
  }

  /** Each rank's memory. */
  MemorySegment[] parts() {
    MemorySegment[] all = new MemorySegment[parts.length];
    long start = address;
    for (int rank = 0; rank < all.length; rank++) {
      all[rank] = Native.ALL.asSlice(start, parts[rank][0]);
      start += parts[rank][0];
    }
    return all;
  }

  long baseOf(int rank) {
    return address + offsetOf(rank);
  }

  /** {@code MPI_PROC_NULL} stands for the first rank that has any memory. */
  void describe(int asked, boolean mayBeApart, Pointer size, Pointer unit, long destination) {
    int rank = asked == SpecialRanks.PROC_NULL ? 0 : asked;
    while (asked == SpecialRanks.PROC_NULL && rank + 1 < parts.length && parts[rank][0] == 0) {
      rank++;
    }
    if (rank < 0 || rank >= parts.length) {
      throw new MpiError(ErrorClass.RANK, "the window has no rank " + rank);
    }
    boolean hasNoPlace = mayBeApart && parts[rank][0] == 0;
    Native.setLong(Native.nonNull(destination, "base"), hasNoPlace ? 0 : baseOf(rank));
    size.set(parts[rank][0]);
    unit.set(parts[rank][1]);
  }

  void close() {
    arena.close();
  }

  private long offsetOf(int rank) {
    return Arrays.stream(parts, 0, rank).mapToLong(part -> part[0]).sum();
  }
}
