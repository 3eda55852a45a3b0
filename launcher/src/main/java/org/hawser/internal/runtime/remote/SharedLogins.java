package org.hawser.internal.runtime.remote;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.runtime.program.Installation;
import org.jspecify.annotations.Nullable;

/** A runtime's logins to other hosts, each made when a job first needs it. Thread-safe. */
public final class SharedLogins {
  private record LoginKey(List<String> shell, String host, HostSetup setup) {}

  private final Installation installation;
  private final Map<LoginKey, SharedLogin> byKey = new HashMap<>();
  private final Map<List<String>, Summons> summonses = new HashMap<>();
  private final List<Thread> dismissals = new ArrayList<>();
  private @Nullable Bootstrap bootstrap;

  public SharedLogins(Installation installation) {
    this.installation = installation;
  }

  public synchronized Bootstrap bootstrap() throws IOException {
    if (bootstrap == null) {
      bootstrap = new Bootstrap(installation);
    }
    return bootstrap;
  }

  synchronized AgentPipes pipesTo(HostAccess host, Duration failureTimeout) throws IOException {
    LoginKey key =
        new LoginKey(host.shell(), host.summoned().isEmpty() ? "" : host.name(), host.setup());
    SharedLogin login = byKey.get(key);
    AgentPipes pipes = login == null ? null : login.admit();
    while (pipes == null) {
      if (login != null && login.isSpent()) {
        dismiss(login); // Otherwise its last job will.
      }
      login = new SharedLogin(logIn(host), failureTimeout);
      byKey.put(key, login);
      pipes = login.admit();
      login.start();
    }
    return pipes;
  }

  private AgentPipes logIn(HostAccess host) throws IOException {
    if (host.summoned().isEmpty()) {
      return new Login(host, bootstrap());
    }
    Summons summons = summonses.get(host.shell());
    AgentPipes call = summons == null ? null : summons.claim(host, bootstrap());
    if (call == null) {
      summons = new Summons(host, installation.cache());
      summonses.put(host.shell(), summons);
      call = requireNonNull(summons.claim(host, bootstrap()));
    }
    return call;
  }

  private void dismiss(SharedLogin login) {
    Runnable end =
        () -> {
          try {
            login.end();
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        };
    dismissals.removeIf(thread -> !thread.isAlive());
    dismissals.add(Thread.ofPlatform().daemon().name("hawser-dismissal").start(end));
  }

  /** Dismisses all agents at once, when their jobs have ended. It takes a few seconds at most. */
  public synchronized void close() {
    for (SharedLogin login : byKey.values()) {
      dismiss(login);
    }
    byKey.clear();
    try {
      for (Thread thread : dismissals) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
