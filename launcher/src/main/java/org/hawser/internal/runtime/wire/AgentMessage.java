package org.hawser.internal.runtime.wire;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.ProcessLimits;
import org.hawser.internal.runtime.host.JobSettings;
import org.hawser.internal.runtime.host.JournalUpdate;
import org.hawser.internal.runtime.pmi.PmiEvent;
import org.hawser.internal.runtime.shipping.ShippedPrograms;
import org.hawser.internal.transport.tcp.ConnectionMethod;
import org.hawser.internal.transport.tcp.Endpoint;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.GenerateCodec;
import org.jspecify.annotations.Nullable;

/**
 * A message between a launcher and an agent. An orderly life is:
 *
 * <pre>
 * launcher   Setup          Piece... Sent          | Start...           Stop           Bye
 * agent             Wanted                  Ready  |          Exited...       Stopped       Bye
 * </pre>
 *
 * The first part holds all secrets and all that is executed, and only ever travels through the
 * launch command's own pipes, as one of their {@link Channels}. The second is an {@link
 * AgentSession}. The largest message is a {@link Setup} with long command lines.
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared or hashed.
@GenerateCodec(name = "an agent message", maxBodyBytes = 16 << 20)
public sealed interface AgentMessage {
  /**
   * An agent's share of a job.
   *
   * @param variables for every process; they include secrets
   * @param timeoutMillis how long the agent may go on without word from the launcher
   */
  record Setup(
      JobSettings settings,
      JobShape shape,
      int[] processes,
      ShippedPrograms shipped,
      Map<String, String> variables,
      long timeoutMillis,
      CallBack callBack)
      implements AgentMessage {

    public Setup {
      if (shipped.programByRank().length != shape.ranks()) {
        throw new IllegalArgumentException("the job's size is wrong");
      }
      for (int process : processes) {
        if (!shape.exists(process)) {
          throw new IllegalArgumentException("there is no process " + process);
        }
      }
    }
  }

  /**
   * How an agent connects to its launcher.
   *
   * @param endpoint null if the launcher does not listen
   * @param number what the agent calls itself
   */
  record CallBack(
      @Nullable Endpoint endpoint, int number, byte[] secret, ConnectionMethod method) {}

  /** A login's first message: serve a job on each of its {@link Channels} from now on. */
  record OpenChannels(long timeoutMillis) implements AgentMessage {}

  /**
   * In place of {@link OpenChannels}: be a relay with that key, for as long as the session lasts.
   */
  record OpenRelay(byte[] key, int firstPort, int lastPort, long timeoutMillis)
      implements AgentMessage {}

  record RelayOpen(Endpoint endpoint) implements AgentMessage {}

  /** The items of the class path that the host lacks. */
  record Wanted(int[] items) implements AgentMessage {}

  record Piece(int item, String name, byte[] bytes) implements AgentMessage {}

  /** The launcher has sent all pieces. */
  record Sent() implements AgentMessage {}

  /** The agent is still at work before its next message, as when it builds a library. */
  record Preparing() implements AgentMessage {}

  /**
   * The agent can start processes that share that memory.
   *
   * @param bindings for each of its processes, what {@code --report-bindings} says
   */
  record Ready(String sharedMemory, List<String> bindings) implements AgentMessage {}

  /** The agent cannot take part. */
  record Refusal(String reason) implements AgentMessage {
    /** The message of a subclass is often no more than a file's name. */
    public static Refusal of(IOException cause) {
      return new Refusal(
          ProcessLimits.explain(
              cause.getClass() == IOException.class ? "" + cause.getMessage() : "" + cause));
    }
  }

  /** Opens each connection of a session: the sender goes on from this byte of its stream. */
  record Resume(long position) implements AgentMessage {}

  /**
   * A sign of life, which is no part of the session's stream and overtakes what is.
   *
   * @param received how many bytes of the stream the sender has had
   * @param clock the sender's time in milliseconds
   * @param echo the latest {@code clock} that the sender has had
   */
  record Beat(long received, long clock, long echo) implements AgentMessage {}

  /** What concerns one process. */
  sealed interface OfProcess extends AgentMessage {
    int process();
  }

  record Start(int process) implements OfProcess {}

  /** {@code owner} numbers the streams of the new process. */
  record StartAgain(int process, int owner) implements OfProcess {}

  record Started(int process, long pid) implements OfProcess {}

  /**
   * Start a copy in the place of a process that has ended.
   *
   * @param owner stands for it in the numbers of its streams
   * @param image the name of a socket in the job's directory
   * @param isSent whether the image comes as a stream, and not from a process on this host
   */
  record Restore(int process, int owner, String image, boolean isSent) implements OfProcess {
    public Restore {
      checkImage(image);
    }
  }

  /** Send the image that the process offers, as a stream of {@code owner}. */
  record SendImage(int process, int owner, String image) implements OfProcess {
    public SendImage {
      checkImage(image);
    }
  }

  private static void checkImage(String name) {
    if (!name.matches("image-\\d+")) {
      throw new IllegalArgumentException("there is no image " + name);
    }
  }

  record Kill(int process) implements OfProcess {}

  /** {@code name} is as in {@code INT}. */
  record Signal(int process, String name) implements OfProcess {
    public Signal {
      checkSignal(name);
    }
  }

  /** The agent has been sent a signal that is meant for the job, or is to pass one on to all. */
  record JobSignal(String name) implements AgentMessage {
    public JobSignal {
      checkSignal(name);
    }
  }

  private static void checkSignal(String name) {
    if (!name.matches("[A-Z0-9]{1,8}")) {
      throw new IllegalArgumentException("there is no signal " + name);
    }
  }

  /** From a rank on another MPI library, or a fence that its host may leave. */
  record Pmi(int process, PmiEvent event) implements OfProcess {}

  /** To or from the process's journal. */
  record Journal(int process, JournalUpdate update) implements OfProcess {}

  /** To or from the process. */
  record Control(int process, ControlMessage message) implements OfProcess {}

  /** {@code problem} continues a sentence that starts with the process's name. */
  record Fault(int process, String problem) implements OfProcess {}

  record Disconnected(int process) implements OfProcess {}

  /** Whether a signal has stopped a process that sends no heartbeats. */
  record Paused(int process, boolean isPaused) implements OfProcess {}

  record Exited(int process, int exitCode) implements OfProcess {}

  /** Kill all processes. */
  record Stop() implements AgentMessage {}

  record Stopped() implements AgentMessage {}

  /** The launcher needs nothing more, or the agent has cleaned up. */
  record Bye() implements AgentMessage {}

  /** What concerns one standard stream of a process. */
  sealed interface OfFlow extends AgentMessage {
    int flow();
  }

  record Data(int flow, byte[] bytes) implements OfFlow {}

  /** The reader has taken that many more bytes. */
  record Credit(int flow, int bytes) implements OfFlow {}

  /** The writer has no more, or the reader takes no more. */
  record End(int flow) implements OfFlow {}
}
