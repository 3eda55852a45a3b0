package org.hawser.internal.runtime.placement;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A host as the user described it. No name begins with a dash or means anything to a shell.
 *
 * @param name a host name or an address, without brackets
 * @param user whom to log in as
 * @param slots the ranks that it takes before the next host gets any
 * @param maxSlots the most ranks that it ever takes, twins aside
 * @param front the front node that it is behind
 * @param details the keys that say how to reach and use it, with values that have been checked
 */
public record HostEntry(
    String name,
    @Nullable String user,
    int slots,
    int maxSlots,
    @Nullable String front,
    Map<String, String> details) {
  public static final int UNLIMITED = Integer.MAX_VALUE;

  public static final String JDK = "jdk";
  public static final String DIRECTORY = "dir";
  public static final String LAUNCH = "launch";
  public static final String BINDING = "binding";
  public static final String FRONT_USER = "the front node's user";
  public static final String RELAY_PORT = "relay_port";
  public static final String RELAY_KEY = "relay_key";

  /** The value of {@link #LAUNCH} that is not {@code ssh}. */
  public static final String SRUN = "srun";

  public HostEntry(
      String name, @Nullable String user, int slots, int maxSlots, @Nullable String front) {
    this(name, user, slots, maxSlots, front, Map.of());
  }

  public static HostEntry of(String name, int slots) {
    return new HostEntry(name, null, slots, UNLIMITED, null);
  }

  /** What ssh takes as its destination. */
  public String login() {
    return user == null ? name : user + "@" + name;
  }

  /** Equal for two spellings of one name or address. */
  public String identity() {
    return HostNames.identity(name);
  }

  /** Equal for the hosts behind one front node and that node. A public host is its own front. */
  public String cluster() {
    return HostNames.identity(front == null ? name : front);
  }

  public boolean isPrivate() {
    return !cluster().equals(identity());
  }

  HostEntry withSlots(int count) {
    return new HostEntry(name, user, count, maxSlots, front, details);
  }
}
