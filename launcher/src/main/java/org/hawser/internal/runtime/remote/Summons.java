package org.hawser.internal.runtime.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.hawser.internal.job.UserKey;
import org.hawser.internal.runtime.Resources;
import org.hawser.internal.runtime.placement.HostList;
import org.hawser.internal.runtime.placement.ThisMachine;
import org.hawser.internal.runtime.wire.MessageConnection;
import org.hawser.internal.transport.tcp.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * A command that starts a task on some hosts but has no pipes to them, as with PBS, or with a Slurm
 * step of several nodes. Each task calls the launcher instead, and both sides say a password. Those
 * never stand on a command line, which any user can read. Thread-safe.
 */
final class Summons {
  private static final int MAX_STRANGERS = 128;
  private static final int PATIENCE_MILLIS = 10_000;
  private static final int MAX_LINE_BYTES = 512;

  private final String callersWord = HexFormat.of().formatHex(UserKey.newSecret());
  private final String ownWord = HexFormat.of().formatHex(UserKey.newSecret());
  private final Map<String, CompletableFuture<Socket>> calls = new HashMap<>();
  private final Set<String> unclaimed;
  private final Semaphore strangers = new Semaphore(MAX_STRANGERS);
  private final ServerSocket server;
  private final @Nullable Path passwords;
  private final LaunchCommand command;
  private int users;

  /**
   * A command for one host gets the passwords in a file in {@code shared}, and otherwise in a
   * variable.
   */
  Summons(HostAccess way, Path shared) throws IOException {
    unclaimed = new HashSet<>(way.summoned());
    unclaimed.forEach(host -> calls.put(host, new CompletableFuture<>()));
    String words = callersWord + " " + ownWord;
    List<String> line = new ArrayList<>(way.shell());
    server = new ServerSocket(0, HostList.MAX_HOSTS);
    // Only its owner can read a temporary file.
    passwords =
        calls.size() > 1 ? null : Files.createTempFile(Files.createDirectories(shared), "call", "");
    try {
      line.addAll(
          List.of("/bin/bash", "-c", Resources.text(Summons.class, "call.sh"), "hawser-agent"));
      line.addAll(List.of(ThisMachine.hostName(), "" + server.getLocalPort()));
      if (passwords != null) {
        line.addAll(
            List.of(
                way.summoned().getFirst(), Files.writeString(passwords, words + "\n").toString()));
      }
      command =
          new LaunchCommand(line, passwords == null ? Map.of("HAWSER_CALL", words) : Map.of());
    } catch (IOException e) {
      stopListening();
      throw e;
    }
    Sockets.close(command.process.getOutputStream());
    var _ = command.process.onExit().thenRun(this::stopListening);
    Thread.ofPlatform().daemon().name("summons").start(this::listen);
  }

  private void listen() {
    try {
      while (true) {
        Socket socket = server.accept();
        strangers.acquireUninterruptibly();
        Thread.ofPlatform().daemon().name("summons").start(() -> admit(socket));
      }
    } catch (IOException e) {
      stopListening();
    }
  }

  private void admit(Socket socket) {
    try {
      socket.setSoTimeout(PATIENCE_MILLIS);
      String[] said = readLine(socket.getInputStream()).split(" ", 2);
      CompletableFuture<Socket> call = calls.get(said[said.length - 1]);
      if (call == null
          || call.isDone()
          || !MessageDigest.isEqual(said[0].getBytes(UTF_8), callersWord.getBytes(UTF_8))) {
        throw new ProtocolException("a stranger called");
      }
      socket.setSoTimeout(0);
      socket.setTcpNoDelay(true);
      socket.getOutputStream().write((ownWord + "\n").getBytes(UTF_8));
      if (!call.complete(socket)) {
        socket.close();
      } else if (calls.values().stream().allMatch(Future::isDone)) {
        stopListening();
      }
    } catch (IOException e) {
      Sockets.close(socket);
    } finally {
      strangers.release();
    }
  }

  private static String readLine(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0 || line.length() == MAX_LINE_BYTES) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString();
  }

  private void stopListening() {
    Sockets.close(server);
    calls.values().forEach(call -> call.cancel(false));
    if (passwords != null) {
      var _ = passwords.toFile().delete();
    }
  }

  /** Null if that host's call has been claimed before, or the command has ended. */
  synchronized @Nullable AgentPipes claim(HostAccess host, Bootstrap bootstrap) {
    if (!unclaimed.remove(host.name())) {
      return null;
    }
    users++;
    return new Call(requireNonNull(calls.get(host.name())), host.setup(), bootstrap);
  }

  private static void hangUp(CompletableFuture<Socket> call) {
    if (!call.cancel(false)) {
      Sockets.close(call.join());
    }
  }

  private final class Call implements AgentPipes {
    private final CompletableFuture<Socket> socket;
    private final HostSetup setup;
    private final Bootstrap bootstrap;
    private boolean hasEnded;

    Call(CompletableFuture<Socket> socket, HostSetup setup, Bootstrap bootstrap) {
      this.socket = socket;
      this.setup = setup;
      this.bootstrap = bootstrap;
    }

    @Override
    public MessageConnection open(Runnable onProgress) throws IOException {
      try {
        Socket own = socket.join();
        return bootstrap.run(setup, own.getInputStream(), own.getOutputStream(), onProgress);
      } catch (CancellationException e) {
        throw new IOException("the host has not called", e);
      }
    }

    @Override
    public String lastWords() {
      return command.lastWords();
    }

    @Override
    public String explainEnd() throws InterruptedException {
      return command.explainEnd();
    }

    @Override
    public boolean isAlive() {
      return command.process.isAlive();
    }

    @Override
    public void end(boolean mayLeaveByItself) throws InterruptedException {
      hangUp(socket);
      synchronized (Summons.this) {
        users -= hasEnded ? 0 : 1;
        hasEnded = true;
        if (users > 0) {
          return;
        }
        unclaimed.clear();
      }
      stopListening();
      calls.values().forEach(Summons::hangUp);
      command.end(mayLeaveByItself);
    }
  }
}
