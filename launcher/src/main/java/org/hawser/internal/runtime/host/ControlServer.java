package org.hawser.internal.runtime.host;

import java.io.Closeable;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Hello;
import org.jspecify.annotations.Nullable;

/** The socket at which a job's processes reach their launcher. One thread drives it. */
final class ControlServer implements Closeable {
  private final JobShape shape;
  private final Selector selector;
  private final ServerSocketChannel server;
  private final @Nullable ControlConnection[] connections;

  private int withMemory;

  ControlServer(Path socket, JobShape shape) throws IOException {
    this.shape = shape;
    this.connections = new ControlConnection[shape.processLimit()];
    selector = Selector.open();
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      server.bind(UnixDomainSocketAddress.of(socket), Math.max(shape.processLimit(), 64));
      server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    } catch (IOException e) {
      server.close();
      selector.close();
      throw e;
    }
  }

  /** Waits up to {@code millis} for traffic, and passes on what has come. */
  void poll(long millis, JobHost.Listener listener) throws IOException {
    if (millis > 0) {
      selector.select(millis);
    } else {
      selector.selectNow();
    }
    for (SelectionKey key : selector.selectedKeys()) {
      if (key.attachment() instanceof ControlConnection connection) {
        connection.flush();
        read(connection, listener);
      } else if (key.attachment() instanceof Runnable guest) {
        guest.run();
      } else {
        for (SocketChannel channel = server.accept(); channel != null; channel = server.accept()) {
          read(new ControlConnection(channel, selector), listener);
        }
      }
    }
    selector.selectedKeys().clear();
  }

  /** For other sockets of the job: a key's attachment is run when it is ready. */
  Selector selector() {
    return selector;
  }

  /** Ends the current or the next {@link #poll}. Any thread may call it. */
  void wake() {
    selector.wakeup();
  }

  private void read(ControlConnection connection, JobHost.Listener listener) throws IOException {
    while (connection.isOpen()) {
      ControlMessage message;
      try {
        message = connection.receive();
      } catch (IOException e) {
        connection.close();
        if (connection.process != ControlConnection.UNKNOWN) {
          if (e instanceof ProtocolException) {
            listener.onProtocolError(connection.process, "sent " + e.getMessage());
          }
          listener.onDisconnect(connection.process);
        }
        return;
      }
      if (message == null) {
        return;
      } else if (connection.process != ControlConnection.UNKNOWN) {
        withMemory += message instanceof ControlMessage.Machine ? 1 : 0;
        listener.onMessage(connection.process, message);
      } else if (message instanceof Hello hello && exists(hello)) {
        admit(connection, hello, listener);
      } else {
        connection.close();
      }
    }
  }

  private boolean exists(Hello hello) {
    return hello.rank() >= 0
        && hello.rank() < shape.ranks()
        && hello.replica() >= 0
        && hello.replica() < shape.replicas(hello.rank());
  }

  private void admit(ControlConnection connection, Hello hello, JobHost.Listener listener)
      throws IOException {
    int process = shape.process(hello.rank(), hello.replica());
    if (connections[process] != null) {
      listener.onProtocolError(process, "started a second program that called MPI.Init");
      return;
    }
    connection.process = process;
    connections[process] = connection;
    if (!listener.onHello(process)) {
      connection.close();
    }
  }

  /** A copy of another process is about to say hello in this one's place. */
  void forget(int process) {
    connections[process] = null;
  }

  /** How many processes have opened the shared memory. */
  int withMemory() {
    return withMemory;
  }

  boolean isConnected(int process) {
    ControlConnection connection = connections[process];
    return connection != null && connection.isOpen();
  }

  void send(int process, ControlMessage message) {
    ControlConnection connection = connections[process];
    if (connection != null && connection.isOpen()) {
      connection.send(message);
    }
  }

  /** Passes on the last words of a process that has ended, and hangs up. */
  void drain(int process, JobHost.Listener listener) throws IOException {
    ControlConnection connection = connections[process];
    if (connection != null) {
      read(connection, listener);
      connection.close();
    }
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : List.copyOf(selector.keys())) {
      key.channel().close();
    }
    selector.close();
  }
}
