package org.hawser.internal.launcher.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.hawser.internal.launcher.cli.RunArguments.Use;
import org.hawser.internal.launcher.program.UsageException;

/**
 * What the host options say. Every host must be this machine.
 *
 * @param name what the user calls it
 * @param slots the ranks that its entries ask for; 0 if none says
 */
record HostOptions(String name, int slots) {
  private static final String LOCALHOST = "localhost";

  static HostOptions read(RunArguments arguments) throws UsageException {
    HostOptions hosts = new HostOptions(LOCALHOST, 0);
    for (Use use : arguments.all(Option.HOSTS)) {
      for (String entry : use.value().split(",", -1)) {
        hosts = hosts.plus(entry.strip(), use.flag());
      }
    }
    for (Use use : arguments.all(Option.HOSTFILE)) {
      hosts = hosts.plusFile(use.value());
    }
    return hosts;
  }

  private HostOptions plusFile(String file) throws UsageException {
    List<String> lines;
    try {
      lines = Files.readAllLines(Path.of(file));
    } catch (IOException e) {
      throw new UsageException("cannot read the hostfile " + file + " as text", e);
    }
    HostOptions hosts = this;
    for (int i = 0; i < lines.size(); i++) {
      String entry = lines.get(i).replaceFirst("#.*", "").replace("\uFEFF", "").strip();
      if (!entry.isEmpty()) {
        hosts = hosts.plus(entry, file + " line " + (i + 1));
      }
    }
    if (hosts.slots == slots) {
      throw new UsageException("the hostfile " + file + " names no host");
    }
    return hosts;
  }

  /** Adds {@code HOST}, {@code HOST:SLOTS} or {@code HOST slots=SLOTS}. */
  private HostOptions plus(String entry, String where) throws UsageException {
    List<String> fields = List.of(entry.replaceAll("\\s*=\\s*", "=").split("\\s+", -1));
    String host = fields.getFirst();
    int entrySlots = 1;
    int colon = host.lastIndexOf(':');
    if (colon >= 0 && (colon == host.indexOf(':') || host.startsWith("]", colon - 1))) {
      entrySlots = Values.count(host.substring(colon + 1), where);
      host = host.substring(0, colon);
    }
    for (String field : fields.subList(1, fields.size())) {
      if (field.startsWith("slots=")) {
        entrySlots = Values.count(field.substring(field.indexOf('=') + 1), where);
      } else if (!field.matches("max[-_]slots=\\d+")) {
        throw new UsageException(where + ": cannot use '" + field + "'");
      }
    }
    if (!isThisMachine(host)) {
      throw new UsageException(
          where + ": '" + host + "' is not this machine, and this version runs on one host only");
    }
    return new HostOptions(slots == 0 ? host : name, Math.min(slots + entrySlots, 1 << 30));
  }

  /** Asks no name server about other hosts, since that may take long. */
  private static boolean isThisMachine(String host) {
    String name = host.toLowerCase(Locale.ROOT);
    if (name.equals(LOCALHOST)) {
      return true;
    }
    try {
      try {
        InetAddress address = InetAddress.ofLiteral(host);
        return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
      } catch (IllegalArgumentException notAnAddress) {
        String own = ownName().toLowerCase(Locale.ROOT);
        return own.equals(name) || own.startsWith(name + ".") || name.startsWith(own + ".");
      }
    } catch (IOException e) {
      return false;
    }
  }

  private static String ownName() throws IOException {
    Path kernel = Path.of("/proc/sys/kernel/hostname");
    return Files.isReadable(kernel)
        ? Files.readAllLines(kernel).getFirst()
        : InetAddress.getLocalHost().getHostName();
  }
}
