package org.hawser.internal.process;

import java.nio.file.Path;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.transport.ofi.Fabric;
import org.hawser.internal.transport.ofi.FabricException;
import org.hawser.internal.transport.ofi.Providers;
import org.hawser.internal.transport.tcp.TcpNetwork;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.Wiring;

/** Decides whether a process loads libfabric, and with whom it may use it. */
final class ProcessFabric {
  private ProcessFabric() {}

  static void addTo(
      TcpNetwork network,
      ProcessEngine.Plan plan,
      boolean isOnOneHost,
      Registry registry,
      FailureHandler failures) {
    LinkChoice link = plan.wiring().link();
    boolean isForced = link == LinkChoice.OFI;
    if (!isForced && (link == LinkChoice.TCP || isOnOneHost || !Providers.mayHaveHardware())) {
      return;
    }
    try {
      Fabric fabric =
          Fabric.open(
              new Fabric.Settings(
                  isForced,
                  isOnOneHost,
                  network.endpoint().addresses(),
                  filePrefix(),
                  TwinCalls.IS_LOADED ? TwinCalls.ownWorkTrampoline() : 0,
                  registry::warn));
      if (fabric != null) {
        if (plan.shape().isProtected() || plan.shape().survivesRanks()) {
          fabric.outlivePeers();
        }
        network.use(fabric, process -> isInReach(plan, process));
      }
    } catch (FabricException e) {
      if (isForced) {
        throw failures.fail("--link ofi: " + e.getMessage());
      }
      registry.warn(e.getMessage() + "; using TCP");
    }
  }

  /** Other jobs have not proved this one's secret, and between clusters all is encrypted. */
  private static boolean isInReach(ProcessEngine.Plan plan, int process) {
    JobShape shape = plan.shape();
    Wiring wiring = plan.wiring();
    return process < shape.processLimit()
        && wiring.clusterByProcess()[process] == wiring.clusterByProcess()[plan.self()];
  }

  /** Only a job of {@code hawser run} can ask for the provider that has files. */
  private static String filePrefix() {
    String socket = ProcessImages.variable(ControlMessage.SOCKET_VARIABLE);
    Path folder = socket == null ? null : Path.of(socket).getParent();
    return (folder == null ? "hawser" : folder.getFileName()) + ControlMessage.FABRIC_FILE_INFIX;
  }
}
