package org.hawser.internal.runtime.remote;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.host.JobSettings;
import org.hawser.internal.runtime.shipping.ClassSender;
import org.hawser.internal.runtime.shipping.ShippedPrograms;
import org.hawser.internal.runtime.wire.AgentMessage;
import org.hawser.internal.runtime.wire.AgentMessage.CallBack;
import org.hawser.internal.runtime.wire.AgentMessage.Piece;
import org.hawser.internal.runtime.wire.AgentMessage.Ready;
import org.hawser.internal.runtime.wire.AgentMessage.Setup;
import org.hawser.internal.runtime.wire.AgentMessage.Wanted;
import org.hawser.internal.runtime.wire.MessageConnection;

/** What every agent of a job is given before its session. Several threads may use it at once. */
public record AgentSetup(
    JobSettings settings,
    JobShape shape,
    ClassSender sender,
    Map<String, String> variables,
    Duration failureTimeout) {
  Ready give(
      HostSetup host,
      MessageConnection pipes,
      int[] processes,
      CallBack callBack,
      Runnable onProgress)
      throws IOException {
    long timeoutMillis = failureTimeout.toMillis();
    ShippedPrograms shipped =
        host.directory().isEmpty()
            ? sender.shipped()
            : sender.shipped().startingIn(Path.of(host.directory()));
    pipes.send(new Setup(settings, shape, processes, shipped, variables, timeoutMillis, callBack));
    for (int item : pipes.expect(Wanted.class, onProgress).items()) {
      if (item < 0 || item >= sender.shipped().items().size()) {
        throw new ProtocolException("the host asked for class path item " + item);
      }
      sender.read(
          item,
          (file, bytes) -> {
            send(pipes, new Piece(item, file, bytes));
            onProgress.run();
          });
    }
    send(pipes, new AgentMessage.Sent());
    return pipes.expect(Ready.class, onProgress);
  }

  /** An agent that stops reading, as on a full disk, has said why. */
  private static void send(MessageConnection pipes, AgentMessage message) throws IOException {
    try {
      pipes.send(message);
    } catch (IOException e) {
      var _ = pipes.expect(Ready.class);
      throw e;
    }
  }
}
