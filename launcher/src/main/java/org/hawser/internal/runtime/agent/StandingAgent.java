package org.hawser.internal.runtime.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hawser.internal.job.JavaSignals;
import org.hawser.internal.runtime.host.HostServices;
import org.hawser.internal.runtime.host.LocalHost;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.shipping.ClassStore;
import org.hawser.internal.runtime.shipping.Relocation;
import org.hawser.internal.runtime.shipping.ShippedPrograms;
import org.hawser.internal.runtime.wire.AgentMessage;
import org.hawser.internal.runtime.wire.AgentMessage.Piece;
import org.hawser.internal.runtime.wire.AgentMessage.Refusal;
import org.hawser.internal.runtime.wire.AgentMessage.Setup;
import org.hawser.internal.runtime.wire.AgentMessage.Wanted;
import org.hawser.internal.runtime.wire.Channels;
import org.hawser.internal.runtime.wire.Channels.Channel;
import org.hawser.internal.runtime.wire.MessageConnection;

/**
 * Serves a runtime's jobs on this host, each with an {@link Agent} on a thread of its own. It stays
 * while any runs, since a job may have a better way to the launcher than the login.
 */
final class StandingAgent {
  private static final long TICK_MILLIS = 50;

  private final MessageConnection pipes;
  private final long timeoutMillis;
  private final HostServices services;
  private int threads;

  /** The jobs that may have processes. */
  private final Set<Agent> running = new HashSet<>();

  private boolean isTerminated;

  StandingAgent(MessageConnection pipes, long timeoutMillis, HostServices services) {
    this.pipes = pipes;
    this.timeoutMillis = timeoutMillis;
    this.services = services;
  }

  /** Returns when the launcher has hung up or is silent, and nothing runs. */
  synchronized void serve() throws InterruptedException {
    Channels channels = new Channels(pipes, timeoutMillis, this::onOpen);
    channels.start();
    pipes.whenBroken(this::wake);
    long silentMillis = 0;
    for (String name : List.of("USR1", "USR2", "TERM")) {
      JavaSignals.handle(name, () -> onSignal(name));
    }
    services.witness().start();
    while ((pipes.isBroken() || isTerminated)
        ? threads > 0
        : !running.isEmpty() || silentMillis <= timeoutMillis) {
      wait(TICK_MILLIS);
      channels.session().countSilence(TICK_MILLIS, Long.MAX_VALUE);
      silentMillis = channels.session().isAnswering() ? 0 : silentMillis + TICK_MILLIS;
    }
  }

  private synchronized void onSignal(String name) {
    isTerminated |= name.equals("TERM");
    running.forEach(agent -> agent.onSignal(name));
  }

  private synchronized void wake() {
    notifyAll();
  }

  private synchronized void onOpen(Channel channel) {
    threads++;
    Thread.ofPlatform().daemon().name("job").start(() -> serve(channel));
  }

  private void serve(Channel channel) {
    try {
      serveJob(channel.connection());
    } catch (IOException | InterruptedException e) {
      System.err.println("hawser: " + e);
    } finally {
      channel.close();
      synchronized (this) {
        threads--;
        if (pipes.isBroken()) {
          notifyAll();
        }
      }
    }
  }

  private void serveJob(MessageConnection own) throws IOException, InterruptedException {
    Setup setup;
    LocalHost host;
    try (PreparationBeat beat = new PreparationBeat(own)) {
      setup = own.expect(Setup.class);
      beat.start();
      Map<Integer, Program> programs = unpack(setup, own, beat);
      host =
          new LocalHost(
              services,
              setup.shape(),
              setup.variables(),
              setup.settings(),
              setup.callBack().number(),
              programs);
    } catch (IOException e) {
      try {
        own.send(Refusal.of(e));
      } catch (IOException gone) {
        // The job was stopped before it began.
      }
      return;
    }
    try (Agent agent = new Agent(setup, host)) {
      synchronized (this) {
        running.add(agent);
      }
      try (host) {
        agent.serve(own);
      } finally {
        onJobEnd(agent);
      }
      agent.takeLeave();
    }
  }

  /** Without its login, the launcher takes the last job's word that nothing is left here. */
  private synchronized void onJobEnd(Agent agent) throws IOException {
    running.remove(agent);
    if (running.isEmpty() && threads == 1 && pipes.isBroken()) {
      services.close();
    }
  }

  /** Fetches what this host lacks, and returns each process's program. */
  private Map<Integer, Program> unpack(Setup setup, MessageConnection own, PreparationBeat beat)
      throws IOException {
    Installation here = services.installation();
    ShippedPrograms shipped = setup.shipped();
    Map<Path, Path> moves;
    try (ClassStore store = new ClassStore(here.sentFolder(), shipped.items())) {
      beat.send(new Wanted(store.findMissing()));
      AgentMessage message = own.receive();
      for (; message instanceof Piece piece; message = own.receive()) {
        store.append(piece.item(), piece.name(), piece.bytes());
      }
      if (!(message instanceof AgentMessage.Sent)) {
        throw MessageConnection.unexpected(message);
      }
      moves = store.finish();
    }
    Relocation relocation = new Relocation(shipped, here, moves);
    Map<Integer, Program> programs = new HashMap<>();
    Map<Integer, Program> byIndex = new HashMap<>();
    for (int process : setup.processes()) {
      int index = shipped.programByRank()[setup.shape().rankOf(process)];
      if (!byIndex.containsKey(index)) {
        byIndex.put(index, relocation.apply(index));
      }
      programs.put(process, byIndex.get(index));
    }
    return programs;
  }
}
