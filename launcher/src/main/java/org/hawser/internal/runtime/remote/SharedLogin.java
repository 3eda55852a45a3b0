package org.hawser.internal.runtime.remote;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.hawser.internal.runtime.wire.AgentMessage.OpenChannels;
import org.hawser.internal.runtime.wire.Channels;
import org.hawser.internal.runtime.wire.MessageConnection;
import org.jspecify.annotations.Nullable;

/**
 * One login, and an agent that serves a job on each of its channels. A job times its host by
 * itself, so all that is decided here is whether a new job had better log in again. Thread-safe.
 */
final class SharedLogin {
  private final AgentPipes login;
  private final Duration timeout;
  private final Set<User> users = new HashSet<>();
  private @Nullable Channels channels;
  private @Nullable IOException failure;
  private boolean isRetired;

  /** An agent without a job leaves after {@code timeout} without word from the launcher. */
  SharedLogin(AgentPipes login, Duration timeout) {
    this.login = login;
    this.timeout = timeout;
  }

  void start() {
    Thread.ofPlatform().daemon().name("hawser-login").start(this::connect);
  }

  private void connect() {
    try {
      MessageConnection pipes = login.open(this::onProgress);
      pipes.send(new OpenChannels(timeout.toMillis()));
      Channels opened = new Channels(pipes, timeout.toMillis(), null);
      opened.start();
      synchronized (this) {
        channels = opened;
        notifyAll();
      }
    } catch (IOException e) {
      synchronized (this) {
        failure = e;
        notifyAll();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void onProgress() {
    users.forEach(user -> user.onProgress.run());
  }

  /** Half of the time-out, so that the agent does not leave just as a job comes. */
  private synchronized boolean isWell() {
    return channels != null
        && !channels.session().isClosed()
        && channels.session().unconfirmedMillis() < timeout.toMillis() / 2;
  }

  /** Null if it takes no more jobs. */
  synchronized @Nullable AgentPipes admit() {
    isRetired |= failure != null || (channels != null && !isWell());
    if (isRetired) {
      return null;
    }
    User user = new User();
    users.add(user);
    return user;
  }

  synchronized boolean isSpent() {
    return isRetired && users.isEmpty();
  }

  /** Dismisses the agent, and returns when the login has ended. */
  void end() throws InterruptedException {
    boolean mayLeaveByItself;
    synchronized (this) {
      mayLeaveByItself = isWell();
      isRetired = true;
      if (channels != null) {
        channels.close();
      }
    }
    login.end(mayLeaveByItself);
  }

  private final class User implements AgentPipes {
    private Runnable onProgress = () -> {};
    private Channels.@Nullable Channel channel;

    @Override
    public MessageConnection open(Runnable progress) throws IOException, InterruptedException {
      synchronized (SharedLogin.this) {
        onProgress = progress;
        while (channels == null && failure == null && users.contains(this)) {
          SharedLogin.this.wait();
        }
        if (channels == null || !users.contains(this)) {
          throw requireNonNullElse(failure, new EOFException());
        }
        channel = channels.open();
        return channel.connection();
      }
    }

    @Override
    public String lastWords() {
      return login.lastWords();
    }

    @Override
    public String explainEnd() throws InterruptedException {
      synchronized (SharedLogin.this) {
        if (!users.contains(this)) {
          return "the job has ended";
        }
      }
      return login.explainEnd();
    }

    @Override
    public boolean isAlive() {
      synchronized (SharedLogin.this) {
        return channel != null && channel.isOpen();
      }
    }

    @Override
    public void end(boolean mayLeaveByItself) throws InterruptedException {
      boolean isLast;
      synchronized (SharedLogin.this) {
        users.remove(this);
        SharedLogin.this.notifyAll();
        if (channel != null) {
          channel.close();
        }
        isRetired |= !isWell();
        isLast = isSpent();
      }
      if (isLast) {
        SharedLogin.this.end();
      }
    }
  }
}
