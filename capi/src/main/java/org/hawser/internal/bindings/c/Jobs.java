package org.hawser.internal.bindings.c;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.dynamic.Ports;
import org.hawser.internal.core.dynamic.Spawner;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.CFunctions;
import org.hawser.internal.session.OtherJobs;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** The calls that start or meet other jobs. */
final class Jobs {
  /** Room for any port's name. */
  private static final int JOIN_BYTES = 1024;

  private static final int NO_SIGPIPE = 0x4000;

  private Jobs() {}

  static OtherJobs others() {
    PackPatterns.beforeMeetingOtherJobs();
    return Session.current().otherJobs();
  }

  static void writePort(Pointer destination, String port) {
    if (port.length() >= Abi.MAX_PORT_NAME) {
      throw new MpiError(
          ErrorClass.PORT,
          "this rank has so many addresses that the port's name is too long for C");
    }
    // Programs send the whole array, and twins compare what they send.
    destination.setText(port + "\0".repeat(Abi.MAX_PORT_NAME), Abi.MAX_PORT_NAME);
  }

  /**
   * {@code MPI_Comm_join}: each side opens a port and writes its name to the socket. The side whose
   * name comes first accepts.
   */
  static @Nullable CComm join(int socket) {
    Ports ports = others().ports();
    String own = ports.open();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocate(JOIN_BYTES);
      name.setString(0, own);
      transfer("send", socket, name, NO_SIGPIPE);
      transfer("recv", socket, name, 0);
      name.set(ValueLayout.JAVA_BYTE, JOIN_BYTES - 1, (byte) 0);
      String other = name.getString(0);
      CommState self = Session.current().world().self();
      return CComm.joined(
          own.compareTo(other) < 0 ? ports.accept(self, 0, own) : ports.connect(self, 0, other));
    } finally {
      ports.close(own);
    }
  }

  private static void transfer(String function, int socket, MemorySegment name, int flags) {
    for (long done = 0; done < name.byteSize(); ) {
      long moved =
          CFunctions.call(function, socket, name.address() + done, name.byteSize() - done, flags);
      if (moved <= 0) {
        throw new MpiError(ErrorClass.ARG, "the descriptor " + socket + " is no connected socket");
      }
      done += moved;
    }
  }

  static @Nullable String atRoot(long text, int root, CComm comm) {
    return comm.communicator.isRoot(root) && text != 0 ? Native.text(text, "port") : null;
  }

  static @Nullable CComm spawn(
      long command, long argv, int processes, long info, int root, CComm comm, long codes) {
    return spawn(() -> List.of(program(command, argv, processes, info)), root, comm, codes);
  }

  static @Nullable CComm spawnMultiple(
      int count,
      long commands,
      long argvs,
      Pointer processes,
      Pointer infos,
      int root,
      CComm comm,
      long codes) {
    Supplier<List<Spawner.Program>> programs =
        () -> {
          if (count < 1) {
            throw new MpiError(ErrorClass.ARG, "the count " + count + " is not positive");
          }
          List<Spawner.Program> all = new ArrayList<>();
          for (int i = 0; i < count; i++) {
            long command = Native.argument(Native.nonNull(commands, "commands"), i);
            long argv = argvs == 0 ? 0 : Native.argument(argvs, i);
            all.add(program(command, argv, (int) processes.get(i), infos.get(i)));
          }
          return all;
        };
    return spawn(programs, root, comm, codes);
  }

  private static @Nullable CComm spawn(
      Supplier<List<Spawner.Program>> programs, int root, CComm comm, long codes) {
    CommState children = others().spawner().spawn(comm.communicator, root, programs);
    if (codes != Abi.ERRCODES_IGNORE) {
      int started = children.peers().size();
      new Pointer(codes, Integer.BYTES, "codes").setAll(new int[started], started);
    }
    return comm.child(children);
  }

  private static Spawner.Program program(long command, long argv, int processes, long info) {
    String directory = Infos.orEmpty(info).get("wdir");
    return new Spawner.Program(
        Native.text(command, "command"), Native.texts(argv), processes, directory);
  }
}
