package org.hawser.internal.launcher.remote;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.launcher.host.Charter;
import org.hawser.internal.launcher.shipping.Cargo;
import org.hawser.internal.launcher.shipping.Shipment;
import org.hawser.internal.launcher.wire.AgentMessage;
import org.hawser.internal.launcher.wire.AgentMessage.CallBack;
import org.hawser.internal.launcher.wire.AgentMessage.Piece;
import org.hawser.internal.launcher.wire.AgentMessage.Ready;
import org.hawser.internal.launcher.wire.AgentMessage.Setup;
import org.hawser.internal.launcher.wire.AgentMessage.Wanted;
import org.hawser.internal.launcher.wire.Carrier;

/** What every agent of a job is given before its session. Several threads may use it at once. */
public final class Briefing {
  private final Duration failureTimeout;
  private final Charter charter;
  private final JobShape shape;
  private final Shipment shipment;
  private final Map<String, String> variables;

  public Briefing(
      Charter charter,
      JobShape shape,
      Shipment shipment,
      Map<String, String> variables,
      Duration failureTimeout) {
    this.charter = charter;
    this.shape = shape;
    this.shipment = shipment;
    this.variables = variables;
    this.failureTimeout = failureTimeout;
  }

  /** Returns the path of the host's shared memory. */
  String give(Cell cell, Carrier pipes, int[] processes, CallBack callBack, Runnable onProgress)
      throws IOException {
    long timeoutMillis = failureTimeout.toMillis();
    Cargo cargo =
        cell.directory().isEmpty()
            ? shipment.cargo()
            : shipment.cargo().startingIn(Path.of(cell.directory()));
    pipes.send(new Setup(charter, shape, processes, cargo, variables, timeoutMillis, callBack));
    for (int parcel : pipes.expect(Wanted.class).parcels()) {
      if (parcel < 0 || parcel >= shipment.cargo().parcels().size()) {
        throw new ProtocolException("the host asked for parcel " + parcel);
      }
      shipment.read(
          parcel,
          (file, bytes) -> {
            send(pipes, new Piece(parcel, file, bytes));
            onProgress.run();
          });
    }
    send(pipes, new Ready(""));
    return pipes.expect(Ready.class).sharedMemory();
  }

  /** An agent that stops reading, as on a full disk, has said why. */
  private static void send(Carrier pipes, AgentMessage message) throws IOException {
    try {
      pipes.send(message);
    } catch (IOException e) {
      var _ = pipes.expect(Ready.class);
      throw e;
    }
  }
}
