package org.hawser.internal.runtime.placement;

import static org.hawser.internal.runtime.placement.BadEntry.quote;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cpus.BindingWords;

/** The grammar of one line: {@code [USER@]HOSTS[:SLOTS],... [KEY=VALUE]... [# comment]}. */
final class HostLine {
  /** A byte order mark counts as a blank, since files that were joined have one in the middle. */
  private static final Pattern BLANKS = Pattern.compile("[\\h\\v\\uFEFF]+");

  private static final Pattern BLANK_BESIDE_SIGN = Pattern.compile(" ?([=,]) ?");
  private static final Pattern USER = Pattern.compile("\\w[\\w.@-]{0,252}");
  private static final Pattern COUNT = Pattern.compile("\\d{1,9}");

  /** Takes hosts as they are read, so that a line of many ranges is never expanded whole. */
  interface Sink {
    /** {@code hasCount} is false if the host has one slot only because nothing else was said. */
    void add(HostEntry machine, boolean hasCount) throws BadEntry;
  }

  private HostLine() {}

  /** The line without its comment, and with one blank between words. */
  static String words(String line) throws BadEntry {
    if (line.indexOf('\0') >= 0) {
      throw new BadEntry("it holds NUL bytes, as UTF-16 does; save the file as UTF-8");
    }
    int comment = line.indexOf('#');
    return BLANKS.matcher(comment < 0 ? line : line.substring(0, comment)).replaceAll(" ").strip();
  }

  static void parse(String line, Sink sink) throws BadEntry {
    String[] words = BLANK_BESIDE_SIGN.matcher(words(line)).replaceAll("$1").split(" ", -1);
    Map<String, String> attributes = new HashMap<>();
    for (int i = 1; i < words.length; i++) {
      readAttribute(words[i], attributes);
    }
    List<String> items = HostNames.split(words[0]);
    if (words[0].contains("=") || (items.isEmpty() && words.length > 1)) {
      throw new BadEntry("a host name must come first, not " + quote(words[0]));
    }
    for (String item : items) {
      Map<String, String> own = new HashMap<>(attributes);
      for (HostEntry machine : machines(item, own)) {
        sink.add(machine, own.containsKey("slots"));
      }
    }
  }

  private static void readAttribute(String word, Map<String, String> attributes) throws BadEntry {
    int equals = word.indexOf('=');
    if (equals < 0) {
      throw new BadEntry(
          COUNT.matcher(word).matches()
              ? "a number stands alone; write slots=" + word
              : quote(word) + " is not KEY=VALUE; put each host on a line of its own");
    }
    String key = word.substring(0, equals);
    String value = word.substring(equals + 1);
    switch (key.toLowerCase(Locale.ROOT).replace('-', '_')) {
      case "slots", "cpu", "count", "np" -> set(attributes, "slots", value);
      case "max_slots", "slots_max" -> set(attributes, "max_slots", value);
      case "user", "username" -> set(attributes, "user", value);
      case "front" -> {
        int at = value.lastIndexOf('@');
        if (at >= 0) {
          set(attributes, HostEntry.FRONT_USER, user(value.substring(0, at)));
        }
        set(attributes, "front", value.substring(at + 1));
      }
      case "jdk" -> set(attributes, HostEntry.JDK, folder("jdk", value));
      case "dir", "wdir" -> set(attributes, HostEntry.DIRECTORY, folder("dir", value));
      case "launch" -> set(attributes, HostEntry.LAUNCH, launch(value));
      case "relay_port" -> set(attributes, HostEntry.RELAY_PORT, port(value));
      case "relay_key" -> set(attributes, HostEntry.RELAY_KEY, file(value));
      case "binding" -> set(attributes, HostEntry.BINDING, binding(value));
      case "ifhn" -> {
        // Hydra's. Every address of a host is tried.
      }
      case "port" -> throw new BadEntry("port= is not supported; set Port in ~/.ssh/config");
      default ->
          throw new BadEntry(
              "unknown key "
                  + quote(key)
                  + "; the keys are slots, max_slots, user, jdk, dir, launch, binding, front,"
                  + " relay_port and relay_key");
    }
  }

  private static String user(String name) throws BadEntry {
    if (!USER.matcher(name).matches()) {
      throw new BadEntry(quote(name) + " is not a user name");
    }
    return name;
  }

  /** A relative path would mean another folder with each way of starting a host. */
  private static String folder(String key, String path) throws BadEntry {
    if (!path.startsWith("/") && !(path + "/").startsWith("~/")) {
      throw new BadEntry(key + " must start with / or ~/, not " + quote(path));
    }
    return path;
  }

  private static String launch(String value) throws BadEntry {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "ssh" -> "ssh";
      case HostEntry.SRUN, "slurm" -> HostEntry.SRUN;
      default -> throw new BadEntry("launch must be ssh or srun, not " + quote(value));
    };
  }

  private static String binding(String words) throws BadEntry {
    try {
      var _ = BindingWords.rule(words, "binding");
      return words;
    } catch (UsageException e) {
      throw new BadEntry(String.valueOf(e.getMessage()));
    }
  }

  private static String port(String value) throws BadEntry {
    int port = COUNT.matcher(value).matches() ? Integer.parseInt(value) : 0;
    if (port < 1 || port > Character.MAX_VALUE) {
      throw new BadEntry("relay_port must be a number from 1 to 65535, not " + quote(value));
    }
    return Integer.toString(port);
  }

  private static String file(String path) throws BadEntry {
    if (path.isEmpty()) {
      throw new BadEntry("relay_key needs the name of a file");
    }
    return path;
  }

  private static void set(Map<String, String> attributes, String key, String value)
      throws BadEntry {
    String earlier = attributes.put(key, value);
    if (earlier != null && !earlier.equals(value)) {
      throw new BadEntry(key + " is both " + quote(earlier) + " and " + quote(value));
    }
  }

  static List<HostEntry> machines(String item, Map<String, String> attributes) throws BadEntry {
    int at = item.lastIndexOf('@');
    if (at >= 0) {
      set(attributes, "user", item.substring(0, at));
    }
    String pattern = item.substring(at + 1);
    int colon = pattern.lastIndexOf(':');
    if (colon >= 0 && (colon == pattern.indexOf(':') || pattern.startsWith("]", colon - 1))) {
      set(attributes, "slots", pattern.substring(colon + 1));
      pattern = pattern.substring(0, colon);
    }
    String user = attributes.containsKey("user") ? user(attributes.get("user")) : null;
    String limit = attributes.get("max_slots");
    int maxSlots = limit == null ? HostEntry.UNLIMITED : count("max_slots", limit);
    int slots = count("slots", attributes.getOrDefault("slots", limit == null ? "1" : limit), 0);
    String front = attributes.get("front");
    Map<String, String> details = new HashMap<>(attributes);
    details.keySet().removeAll(List.of("slots", "max_slots", "user", "front"));
    if (front == null
        && (details.containsKey(HostEntry.RELAY_PORT)
            || details.containsKey(HostEntry.RELAY_KEY))) {
      throw new BadEntry("relay_port and relay_key need front= on the same line");
    }
    List<HostEntry> machines = new ArrayList<>();
    for (String name : HostNames.expand(pattern)) {
      machines.add(
          new HostEntry(
              name,
              user,
              slots,
              maxSlots,
              front == null ? null : HostNames.single(front),
              details));
    }
    return machines;
  }

  static int count(String what, String text) throws BadEntry {
    return count(what, text, 1);
  }

  private static int count(String what, String text, int least) throws BadEntry {
    int count = COUNT.matcher(text).matches() ? Integer.parseInt(text) : -1;
    if (count < least || count > JobShape.MAX_PROCESSES) {
      throw new BadEntry(
          "%s must be a number from %s to %s, not %s"
              .formatted(what, least, JobShape.MAX_PROCESSES, quote(text)));
    }
    return count;
  }
}
