package org.hawser.internal.runtime.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.ProtocolException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.hawser.internal.pmi.Pmi1Line;
import org.hawser.internal.runtime.pmi.PmiEvent.Fence;
import org.jspecify.annotations.Nullable;

/**
 * Answers the lines of PMI-1 for one host's ranks. It does no I/O. What they put travels with the
 * next barrier as lines of a key, a blank and a value, so every {@code get} is answered here.
 */
final class Pmi1Responder {
  interface Replies {
    void send(int rank, String lines);
  }

  static final int MAX_VALUE_CHARS = 1024;
  static final int MAX_STORED_CHARS = 64 << 20;
  private static final int ENTRY_OVERHEAD_CHARS = 64;

  private final PmiJobLayout layout;
  private final int[] ranks;
  private final Replies replies;
  private final PmiService.Events events;
  private final Map<String, String> values = new HashMap<>();
  private final StringBuilder unfenced = new StringBuilder();
  private final BitSet inBarrier = new BitSet();
  private long storedChars;

  Pmi1Responder(PmiJobLayout layout, int host, Replies replies, PmiService.Events events) {
    this.layout = layout;
    this.ranks = layout.ranksAt(host);
    this.replies = replies;
    this.events = events;
  }

  static Pmi1Line parse(String text) {
    return new Pmi1Line("sent a malformed PMI line:", text);
  }

  void greet(int rank) {
    events.post(rank, new PmiEvent.Joined());
    replies.send(
        rank,
        "cmd=initack\ncmd=set size="
            + layout.ranks()
            + "\ncmd=set rank="
            + rank
            + "\ncmd=set debug=0");
  }

  /** The exception's message continues a sentence that starts with the rank's name. */
  void onLine(int rank, String text) throws ProtocolException {
    Pmi1Line line = parse(text);
    if (line.find("mcmd").equals("spawn")) {
      throw new ProtocolException(PmiEvent.Broken.SPAWN);
    }
    String command = line.find("cmd");
    switch (command) {
      case "barrier_in" -> enterBarrier(rank, line);
      case "abort" -> {
        int code = line.find("exitcode").isEmpty() ? 1 : line.number("exitcode");
        events.post(rank, new PmiEvent.Aborted(code));
      }
      case "finalize" -> {
        events.post(rank, new PmiEvent.Left());
        replies.send(rank, "cmd=finalize_ack");
      }
      default -> replies.send(rank, "cmd=" + answer(rank, command, line));
    }
  }

  private String answer(int rank, String command, Pmi1Line line) throws ProtocolException {
    return switch (command) {
      case "init" -> {
        if (!line.text("pmi_version").equals("1")) {
          throw new ProtocolException("asked for another version of PMI than 1");
        }
        yield "response_to_init pmi_version=1 pmi_subversion=1 rc=0";
      }
      case "get_maxes" -> "maxes kvsname_max=256 keylen_max=64 vallen_max=" + MAX_VALUE_CHARS;
      case "get_appnum" -> "appnum appnum=" + layout.programByRank()[rank];
      case "get_my_kvsname" -> "my_kvsname kvsname=hawser_" + layout.name();
      case "get_universe_size" -> "universe_size size=" + layout.ranks();
      case "put" -> put(line.text("key"), line.text("value"));
      case "get" -> get(line.text("key"));
      case "publish_name", "unpublish_name", "lookup_name" ->
          command.replace("_name", "_result") + " info=unsupported rc=1 msg=no_name_service";
      default -> throw line.refusal("there is no such command");
    };
  }

  private String put(String key, String value) throws ProtocolException {
    store(key, value);
    unfenced.append(key).append(' ').append(value).append('\n');
    if (storedChars > MAX_STORED_CHARS || unfenced.length() > PmiEvent.MAX_FENCE_BYTES) {
      throw new ProtocolException("put more into PMI than Hawser keeps");
    }
    return "put_result rc=0 msg=success";
  }

  private void store(String key, String value) {
    String old = values.put(key, value);
    storedChars +=
        value.length() - (old == null ? -key.length() - ENTRY_OVERHEAD_CHARS : old.length());
  }

  private String get(String key) {
    String value = key.equals("PMI_process_mapping") ? mapping(layout) : values.get(key);
    return value == null
        ? "get_result rc=-1 msg=key_not_found value=unknown"
        : "get_result rc=0 msg=success value=" + value;
  }

  /**
   * Runs of (first host, hosts, ranks on each), which MPICH repeats until it has every rank. If
   * they are too many for a value there are none, and MPICH compares host names instead.
   */
  static @Nullable String mapping(PmiJobLayout layout) {
    int[] hostByRank = layout.hostByRank();
    int period = Math.min(layout.hosts().size(), hostByRank.length);
    for (int rank = period; rank < hostByRank.length; rank++) {
      period = hostByRank[rank] == hostByRank[rank % period] ? period : hostByRank.length;
    }
    StringBuilder text = new StringBuilder("(vector");
    for (int rank = 0; rank < period; ) {
      int first = hostByRank[rank];
      int each = runAt(hostByRank, rank, period);
      int hosts = 0;
      for (;
          rank < period
              && hostByRank[rank] == first + hosts
              && runAt(hostByRank, rank, period) == each;
          hosts++) {
        rank += each;
      }
      text.append(",(")
          .append(first)
          .append(',')
          .append(hosts)
          .append(',')
          .append(each)
          .append(')');
    }
    return text.length() < MAX_VALUE_CHARS - 1 ? text + ")" : null;
  }

  private static int runAt(int[] hostByRank, int start, int limit) {
    int end = start;
    while (end < limit && hostByRank[end] == hostByRank[start]) {
      end++;
    }
    return end - start;
  }

  private void enterBarrier(int rank, Pmi1Line line) throws ProtocolException {
    if (inBarrier.get(rank)) {
      throw line.refusal("it is in the barrier already");
    }
    inBarrier.set(rank);
    if (inBarrier.cardinality() == ranks.length) {
      events.post(rank, new Fence(new int[0], unfenced.toString().getBytes(ISO_8859_1)));
      unfenced.setLength(0);
    }
  }

  void release(Fence fence) {
    for (String entry : new String(fence.data(), ISO_8859_1).split("\n", -1)) {
      int blank = entry.indexOf(' ');
      if (blank >= 0) {
        store(entry.substring(0, blank), entry.substring(blank + 1));
      }
    }
    inBarrier.clear();
    for (int rank : ranks) {
      replies.send(rank, "cmd=barrier_out");
    }
  }
}
