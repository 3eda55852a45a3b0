package org.hawser.internal.launcher.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.hawser.internal.launcher.host.Affinity;
import org.hawser.internal.launcher.host.Charter;
import org.hawser.internal.launcher.host.LocalHost;
import org.hawser.internal.launcher.host.Station;
import org.hawser.internal.launcher.pmi.Roster;
import org.hawser.internal.launcher.program.Installation;
import org.hawser.internal.launcher.program.Program;
import org.hawser.internal.launcher.shipping.Cargo;
import org.hawser.internal.launcher.shipping.Depot;
import org.hawser.internal.launcher.shipping.Relocation;
import org.hawser.internal.launcher.wire.AgentMessage;
import org.hawser.internal.launcher.wire.AgentMessage.OpenRelay;
import org.hawser.internal.launcher.wire.AgentMessage.Piece;
import org.hawser.internal.launcher.wire.AgentMessage.Ready;
import org.hawser.internal.launcher.wire.AgentMessage.Refusal;
import org.hawser.internal.launcher.wire.AgentMessage.Setup;
import org.hawser.internal.launcher.wire.AgentMessage.Wanted;
import org.hawser.internal.launcher.wire.Carrier;

/** The agent's process. Its standard input and output lead to the launcher. */
public final class AgentMain {
  private AgentMain() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    out.write((Carrier.PROMPT + Carrier.RUNNING + "\n").getBytes(UTF_8));
    Carrier pipes = Carrier.ofPipes(new FileInputStream(FileDescriptor.in), out);
    Setup setup;
    Map<Integer, Program> programs;
    Station station = new Station(Installation.fromProperties());
    LocalHost host;
    try {
      AgentMessage task = pipes.receive();
      if (task instanceof OpenRelay order) {
        RelayAgent.serve(order, pipes);
        Runtime.getRuntime().halt(0);
      }
      if (!(task instanceof Setup given)) {
        throw Carrier.unexpected(task);
      }
      setup = given;
      programs = unpack(setup, pipes);
      Charter charter = new Charter(Roster.ofHawser(setup.jobId()), Affinity.NONE);
      host = new LocalHost(station, setup.shape(), setup.variables(), charter, 0);
    } catch (IOException e) {
      // The message of a subclass is often no more than a file's name.
      pipes.send(new Refusal(e.getClass() == IOException.class ? "" + e.getMessage() : "" + e));
      return;
    }
    Agent agent = new Agent(setup, programs, host);
    try (station;
        host) {
      agent.serve(pipes);
    }
    agent.takeLeave();
    // Not exit, which waits a while for threads that are blocked in a read.
    Runtime.getRuntime().halt(0);
  }

  /** Fetches what this host lacks, and returns each process's program. */
  private static Map<Integer, Program> unpack(Setup setup, Carrier pipes) throws IOException {
    Installation here = Installation.fromProperties();
    Cargo cargo = setup.cargo();
    Map<Path, Path> moves;
    try (Depot depot = new Depot(here.cache().resolve("sent"), cargo.parcels())) {
      pipes.send(new Wanted(depot.takeStock()));
      AgentMessage message = pipes.receive();
      for (; message instanceof Piece piece; message = pipes.receive()) {
        depot.append(piece.parcel(), piece.name(), piece.bytes());
      }
      if (!(message instanceof Ready)) {
        throw Carrier.unexpected(message);
      }
      moves = depot.finish();
    }
    Relocation relocation = new Relocation(cargo, here, moves);
    Map<Integer, Program> programs = new HashMap<>();
    for (int process : setup.processes()) {
      int index = cargo.programByRank()[setup.shape().rankOf(process)];
      programs.put(process, relocation.apply(cargo.programs().get(index)));
    }
    return programs;
  }
}
