package org.hawser.internal.runtime.wire;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.hawser.internal.transport.tcp.Connection;
import org.hawser.internal.transport.tcp.Sockets;

/**
 * One connection that carries messages. One thread may read while another writes.
 *
 * <pre>
 * | a frame of {@link AgentCodec} | newline: 1 | ...
 * </pre>
 *
 * The newline is for {@code srun}, which holds a task's output back until a line is whole.
 */
public final class MessageConnection {
  /** Starts each line by which a host speaks before the first message, amid a login's chatter. */
  public static final String PROMPT = "hawser-agent: ";

  /** The last of those lines. */
  public static final String RUNNING = "running";

  private final DataInputStream in;
  private final OutputStream out;
  private final Closeable connection;
  private final List<Runnable> onBreak = new CopyOnWriteArrayList<>();
  private volatile boolean isBroken;

  private MessageConnection(InputStream in, OutputStream out, Closeable connection) {
    this.in = new DataInputStream(new BufferedInputStream(in));
    this.out = new BufferedOutputStream(out);
    this.connection = connection;
  }

  /** The launch command's pipes. They stay open, since their end tells that a side has gone. */
  public static MessageConnection ofPipes(InputStream in, OutputStream out) {
    return new MessageConnection(in, out, () -> {});
  }

  public static MessageConnection ofSocket(Connection connection) throws IOException {
    Socket socket = connection.socket.socket();
    socket.setSoTimeout(0);
    socket.setTcpNoDelay(true);
    return new MessageConnection(connection.input(), connection.output(), connection);
  }

  public AgentMessage receive() throws IOException {
    return AgentCodec.decode(readBody());
  }

  ByteBuffer readBody() throws IOException {
    byte[] body = new byte[AgentCodec.checkBodyLength(in.readInt())];
    in.readFully(body);
    if (in.readByte() != '\n') {
      throw new ProtocolException("an agent message goes on after its end");
    }
    return ByteBuffer.wrap(body);
  }

  /** Receives a message that must be of that type. A refusal comes as an exception. */
  public <T extends AgentMessage> T expect(Class<T> type) throws IOException {
    return expect(type, () -> {});
  }

  /** The same, from an agent that may first say any number of times that it is at work. */
  public <T extends AgentMessage> T expect(Class<T> type, Runnable onProgress) throws IOException {
    AgentMessage message = receive();
    for (; message instanceof AgentMessage.Preparing; message = receive()) {
      onProgress.run();
    }
    if (type.isInstance(message)) {
      return type.cast(message);
    } else if (message instanceof AgentMessage.Refusal refusal) {
      throw new ProtocolException(refusal.reason());
    }
    throw unexpected(message);
  }

  public static ProtocolException unexpected(AgentMessage message) {
    return new ProtocolException("an unexpected " + message.getClass().getSimpleName());
  }

  public void send(AgentMessage message) throws IOException {
    write(AgentCodec.encode(message));
  }

  void write(ByteBuffer frame) throws IOException {
    out.write(frame.array(), frame.arrayOffset() + frame.position(), frame.remaining());
    out.write('\n');
    out.flush();
  }

  /** Whether a read or a write in a session has failed. */
  public boolean isBroken() {
    return isBroken;
  }

  /** {@code action} runs on a thread of the session's, maybe more than once. */
  public void whenBroken(Runnable action) {
    onBreak.add(action);
  }

  void onFailure() {
    isBroken = true;
    retire();
    onBreak.forEach(Runnable::run);
  }

  void retire() {
    Sockets.close(connection);
  }
}
