package org.hawser.internal.runtime.job;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.job.UserKey;
import org.hawser.internal.runtime.host.HostServices;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.runtime.host.JournalUpdate;
import org.hawser.internal.runtime.host.LocalHost;
import org.hawser.internal.runtime.pmi.Pals;
import org.hawser.internal.runtime.pmi.PmiEvent;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.remote.AgentListener;
import org.hawser.internal.runtime.remote.AgentSetup;
import org.hawser.internal.runtime.remote.ClusterPosition;
import org.hawser.internal.runtime.remote.ClusterRoutes;
import org.hawser.internal.runtime.remote.HostAccess;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.remote.RemoteHost;
import org.hawser.internal.runtime.remote.SharedLogins;
import org.hawser.internal.runtime.shipping.ClassSender;
import org.hawser.internal.runtime.spec.NetworkSpec;
import org.hawser.internal.runtime.stdio.Pipes;
import org.hawser.internal.runtime.supervisor.CopyStarter;
import org.hawser.internal.transport.tcp.RelayPass;
import org.hawser.internal.wire.ControlMessage;
import org.jspecify.annotations.Nullable;

/** All hosts of one job, as one. One thread drives it. Closing it leaves nothing behind. */
final class JobHosts implements JobHost, Closeable {
  /** For an agent to end its processes, and again to clean up. */
  private static final Duration AGENT_PATIENCE = Duration.ofSeconds(12);

  /** From ten logins at once, an sshd starts to refuse some by default. */
  private static final int MAX_LOGINS_AT_FRONT = 8;

  private final PreparedJob job;
  private final ProcessLayout layout;
  private final Map<String, String> variables = new HashMap<>();
  private final LocalHost local;
  private final Map<Integer, RemoteHost> remotesByHost = new TreeMap<>();
  private final BitSet unreachableHosts = new BitSet();
  private @Nullable Agents agents;
  private int restarts;

  JobHosts(byte[] secret, PreparedJob job, HostServices services) throws IOException {
    this.job = job;
    this.layout = job.layout();
    if (job.spec().network().link() != LinkChoice.AUTO || layout.hosts().size() > 1) {
      variables.put(ControlMessage.SECRET_VARIABLE, HexFormat.of().formatHex(secret));
    }
    if (layout.hosts().size() > 1) {
      // A job that one of these processes spawns must be in reach of the others.
      String interfaces = job.spec().network().interfaces();
      variables.put(NetworkSpec.INTERFACES_VARIABLE, interfaces.isEmpty() ? "^" : interfaces);
    }
    if (job.settings().pmi().protocol() == PmiProtocol.CRAY) {
      variables.put(Pals.SECRET_VARIABLE, Long.toUnsignedString(services.randomLong() | 1));
    }
    Map<Integer, Program> programs = new HashMap<>();
    for (int process : layout.processesAt(layout.localHost())) {
      programs.put(process, job.programOf(process));
    }
    local =
        new LocalHost(
            services, job.shape(), variables, job.settings(), layout.localHost(), programs);
  }

  /** Starts the relays that the job needs, and then an agent on each other host. */
  void startAgents(Installation installation, SharedLogins logins) throws IOException {
    if (!layout.isAllLocal()) {
      agents = new Agents(installation, logins);
      agents.advance();
    }
  }

  /** The start of the other hosts. */
  private final class Agents {
    final ClusterRoutes routes;
    final AgentListener agentListener;
    final List<Integer> unstartedHosts = new ArrayList<>();
    private final ClassSender classes;
    private final SharedLogins logins;
    private @Nullable AgentSetup setup;

    Agents(Installation installation, SharedLogins logins) throws IOException {
      classes = new ClassSender(job.programsByRank(), installation);
      this.logins = logins;
      NetworkSpec network = job.spec().network();
      routes =
          new ClusterRoutes(
              layout.hosts(),
              layout.launcher(),
              logins.bootstrap(),
              job.spec().failureTimeout(),
              network.ports().first(),
              network.ports().last(),
              local::wake);
      agentListener =
          new AgentListener(
              job.settings().pmi().name().hashCode(),
              network.interfaces(),
              network.ports().first(),
              network.ports().last());
      for (int number = 0; number < layout.hosts().size(); number++) {
        if (!layout.hosts().get(number).isLocal()) {
          unstartedHosts.add(number);
        }
      }
    }

    void advance() throws IOException {
      if (!routes.isReady()) {
        return;
      } else if (setup == null) {
        variables.putAll(routes.variables(layout.frontNames()));
        setup =
            new AgentSetup(
                job.settings(), job.shape(), classes, withUserKey(), job.spec().failureTimeout());
        RelayPass relay = routes.launchersRelay();
        if (relay != null) {
          agentListener.registerAt(relay);
        }
      }
      for (Iterator<Integer> all = unstartedHosts.iterator(); all.hasNext(); ) {
        int number = all.next();
        HostAccess access = layout.hosts().get(number);
        if (!access.position().isPrivate()
            || loginsThrough(access.position()) < MAX_LOGINS_AT_FRONT) {
          all.remove();
          RemoteHost host =
              new RemoteHost(
                  access,
                  logins,
                  layout.processesAt(number),
                  job.spec().failureTimeout(),
                  local::wake);
          host.setUp(setup, agentListener, number, routes.wayToLauncherFrom(access));
          remotesByHost.put(number, host);
        }
      }
    }

    private int loginsThrough(ClusterPosition cluster) {
      int count = 0;
      for (Map.Entry<Integer, RemoteHost> entry : remotesByHost.entrySet()) {
        if (!entry.getValue().isReady()
            && layout.hosts().get(entry.getKey()).position().isInClusterOf(cluster)) {
          count++;
        }
      }
      return cluster.isInClusterOf(layout.launcher()) ? 0 : count;
    }
  }

  private Map<String, String> withUserKey() {
    Map<String, String> all = new HashMap<>(variables);
    try {
      String key = System.getenv(ControlMessage.USER_KEY_VARIABLE);
      all.put(
          ControlMessage.USER_KEY_VARIABLE,
          key != null ? key : HexFormat.of().formatHex(UserKey.load(UserKey.cacheDirectory())));
    } catch (IOException e) {
      // Only a program that connects to another job needs it, and that one is told then.
    }
    return all;
  }

  boolean isReady() {
    return remotesByHost.values().stream().allMatch(RemoteHost::isReady)
        && (agents == null || agents.unstartedHosts.isEmpty());
  }

  /** Waits up to {@code millis} for the agents, and returns why one cannot start, if it cannot. */
  @Nullable String awaitAgents(long millis, JobHost.Listener listener) throws IOException {
    local.poll(millis, listener);
    for (RemoteHost host : remotesByHost.values()) {
      if (host.startFailure() != null) {
        return host.startFailure();
      }
    }
    if (agents == null) {
      return null;
    }
    agents.advance();
    return agents.routes.failure();
  }

  /** A directory on this machine that only this user can read, and that goes with the job. */
  Path privateDirectory() {
    return local.privateDirectory();
  }

  /** As {@link LocalHost#startAhead}. An agent needs no notice. */
  void startAhead(int process, Redirect input) {
    if (layout.hostOf(process).isLocal()) {
      local.startAhead(process, input);
    }
  }

  /** {@code input} is for a process on this machine. */
  Pipes start(int process, Redirect input) throws IOException {
    if (hostOf(process) instanceof RemoteHost remote) {
      return remote.start(process);
    }
    return Pipes.of(local.start(process, input));
  }

  /** Starts a process again, in a job that makes no copies. */
  Pipes restart(int process, Redirect input) throws IOException {
    if (!(hostOf(process) instanceof RemoteHost remote)) {
      return Pipes.of(local.restart(process, input));
    } else if (remote.isLost()) {
      throw new IOException("its host is lost");
    }
    return remote.restart(process, job.shape().processLimit() + restarts++);
  }

  /** Starts an agent on a host that has been added to the layout. */
  CopyStarter.HostState prepare(int number) {
    RemoteHost host = remotesByHost.get(number);
    if (layout.hosts().get(number).isLocal()) {
      return CopyStarter.HostState.READY;
    } else if (host != null) {
      return host.isLost() || host.startFailure() != null
          ? CopyStarter.HostState.LOST
          : host.isReady() && host.isAnswering(0)
              ? CopyStarter.HostState.READY
              : CopyStarter.HostState.UNCERTAIN;
    } else if (agents == null || unreachableHosts.get(number)) {
      return CopyStarter.HostState.LOST;
    }
    try {
      if (!agents.unstartedHosts.contains(number)) {
        agents.unstartedHosts.add(number);
      }
      agents.advance();
    } catch (IOException e) {
      unreachableHosts.set(number);
    }
    return CopyStarter.HostState.UNCERTAIN;
  }

  /**
   * Starts {@code copy} from the image that {@code original} offers. See {@link
   * RemoteHost#restore}.
   */
  Pipes restore(int copy, int formerHost, Redirect input, int original, int owner, String image) {
    RemoteHost former = remotesByHost.get(formerHost);
    if (former != null) {
      former.giveAway(copy);
    }
    InputStream content =
        hostOf(copy).equals(hostOf(original)) ? null : readImage(original, owner, image);
    return hostOf(copy) instanceof RemoteHost remote
        ? remote.restore(copy, owner, image, content)
        : local.restore(copy, input, image, content);
  }

  InputStream readImage(int original, int owner, String image) {
    return hostOf(original) instanceof RemoteHost remote
        ? remote.readImage(original, owner, image)
        : local.readImage(image);
  }

  /** By name. */
  Set<String> lostHosts() {
    Set<String> names = new HashSet<>();
    remotesByHost.forEach((number, host) -> {
      if (host.isLost()) {
        names.add(layout.hosts().get(number).name());
      }
    });
    return names;
  }

  /** Waits up to {@code millis} for something to happen, and tells {@code listener} of it. */
  void poll(long millis, RemoteHost.Listener listener) throws IOException {
    local.poll(millis, listener);
    for (RemoteHost host : remotesByHost.values()) {
      host.poll(listener);
    }
  }

  /** Ends the current or the next {@link #poll}. Any thread may call it. */
  void wake() {
    local.wake();
  }

  private JobHost hostOf(int process) {
    RemoteHost remote = remotesByHost.get(layout.hostByProcess()[process]);
    return remote == null ? local : remote;
  }

  @Override
  public String sharedMemory(int process) {
    return hostOf(process).sharedMemory(process);
  }

  @Override
  public void send(int process, ControlMessage message) {
    hostOf(process).send(process, message);
  }

  @Override
  public void pass(int process, JournalUpdate update) {
    hostOf(process).pass(process, update);
  }

  @Override
  public void kill(int process) {
    hostOf(process).kill(process);
  }

  @Override
  public void signal(int process, String signal) {
    hostOf(process).signal(process, signal);
  }

  @Override
  public void release(int process, PmiEvent.Fence fence) {
    hostOf(process).release(process, fence);
  }

  @Override
  public boolean isStopped(int process) {
    return hostOf(process).isStopped(process);
  }

  @Override
  public boolean isAnswering(int process) {
    return hostOf(process).isAnswering(process);
  }

  /** As {@link LocalHost#binding}, once all hosts are ready. */
  String binding(int process) {
    return hostOf(process) instanceof RemoteHost remote
        ? remote.binding(process)
        : local.binding(process);
  }

  int agentCount() {
    return remotesByHost.size();
  }

  void signalAll(String signal) {
    remotesByHost.values().forEach(host -> host.signalAll(signal));
    local.signalAll(signal);
  }

  /** Hands over each signal that an agent has been sent, with the name of its host. */
  void takeSignals(BiConsumer<String, String> taker) {
    remotesByHost.forEach((number, host) -> {
      for (String signal = host.pollSignal(); signal != null; signal = host.pollSignal()) {
        taker.accept(signal, layout.hosts().get(number).name());
      }
    });
  }

  int[] processesOnLostHosts() {
    return Arrays.stream(job.shape().processes())
        .filter(process -> hostOf(process) instanceof RemoteHost remote && remote.isLost())
        .toArray();
  }

  boolean hasWholeOutput(int process) {
    return !(hostOf(process) instanceof RemoteHost remote) || remote.hasWholeOutput(process);
  }

  /** Kills every process. */
  void stopAll() throws InterruptedException {
    long deadlineNanos = System.nanoTime() + AGENT_PATIENCE.toNanos();
    for (RemoteHost host : remotesByHost.values()) {
      host.stopAll();
    }
    local.stopAll();
    for (RemoteHost host : remotesByHost.values()) {
      host.awaitStop(deadlineNanos);
    }
  }

  /** Starts to kill what this machine's processes have left running. Agents see to their own. */
  void killDescendants() {
    local.killDescendants();
  }

  @Override
  public void close() throws IOException {
    long deadlineNanos = System.nanoTime() + AGENT_PATIENCE.toNanos();
    try (local) {
      for (RemoteHost host : remotesByHost.values()) {
        host.dismiss();
      }
      for (RemoteHost host : remotesByHost.values()) {
        host.awaitEnd(deadlineNanos);
      }
      if (agents != null) {
        agents.routes.end(System.nanoTime() + AGENT_PATIENCE.toNanos());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      if (agents != null) {
        agents.agentListener.close();
      }
    }
  }
}
