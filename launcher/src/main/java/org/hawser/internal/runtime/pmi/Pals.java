package org.hawser.internal.runtime.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Stands in for Cray's PALS, of which Cray's PMI asks who is in the job. Its library reads all that
 * from a file, here of version 5:
 *
 * <pre>
 * header  = | version: 8 | file size: 8 | five times: entry size: 8, offset: 8, entries: 8 | 0: 24 |
 * program = | ranks: 4 | most ranks on a host: 4 | CPUs for each: 4 |
 * rank    = | index on its host: 4 | program: 4 | host: 4 |
 * host    = | node id: 4 | name: 64 |
 * adapter = | host: 4 | its address and name: 108 |
 * </pre>
 *
 * The first and the last table, of network profiles and of adapters, are those that Slurm has
 * written for the step in which the agent runs, or else empty.
 */
public final class Pals implements PmiService {
  static final String PID_VARIABLE = "MPICH_OFI_CXI_PID_BASE";

  /** For the job's ranks to prove themselves to each other. */
  public static final String SECRET_VARIABLE = "PMI_SHARED_SECRET";

  private static final int VERSION = 5;
  private static final int HEADER_BYTES = 160;
  private static final int PROFILES = 0;
  private static final int HOSTS = 3;
  private static final int ADAPTERS = 4;
  private static final int NAME_BYTES = 64;
  private static final int[] ENTRY_BYTES = {36, 12, 12, Integer.BYTES + NAME_BYTES, 112};

  private final PmiJobLayout layout;
  private final int ownHost;
  private final int[] ranks;
  private final Path directory;

  /** Writes the file into the job's private {@code directory}. */
  public Pals(PmiJobLayout layout, int ownHost, Path directory) throws IOException {
    this.layout = layout;
    this.ownHost = ownHost;
    this.directory = directory;
    ranks = layout.ranksAt(ownHost);
    Path ofStep = Path.of(System.getenv().getOrDefault("PALS_APINFO", ""));
    byte[] step = Files.isRegularFile(ofStep) ? Files.readAllBytes(ofStep) : new byte[0];
    try {
      Files.write(directory.resolve("apinfo"), apinfo(layout, step));
    } catch (IndexOutOfBoundsException e) {
      throw new IOException(ofStep + " is cut short, or is no file of PALS", e);
    }
  }

  @Override
  public void addVariables(int rank, Map<String, String> environment) {
    environment.put("PALS_APID", layout.name());
    environment.put("PALS_APINFO", directory.resolve("apinfo").toString());
    environment.put("PALS_SPOOL_DIR", directory.toString());
    environment.put("PALS_RANKID", Integer.toString(rank));
    String seat = Integer.toString(Arrays.binarySearch(ranks, rank));
    environment.put("PALS_LOCAL_RANKID", seat);
    environment.put("PMI_LOCAL_RANK", seat);
    environment.put("PMI_LOCAL_SIZE", Integer.toString(ranks.length));
    environment.put("PMI_UNIVERSE_SIZE", Integer.toString(layout.ranks()));
    environment.put(
        "PMI_JOBID", System.getenv().getOrDefault("SLURM_JOB_ID", "" + layout.controlPort()));
    environment.put("PALS_NODEID", Integer.toString(ownHost));
    environment.put("PMI_CONTROL_PORT", Integer.toString(layout.controlPort()));
    environment.put(PID_VARIABLE, Integer.toString(layout.firstPidByHost()[ownHost]));
    environment.putIfAbsent("FI_CXI_RX_MATCH_MODE", "hybrid");
  }

  /** None unless the file has this version. */
  private static List<ByteBuffer> table(byte[] bytes, int table) {
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    List<ByteBuffer> entries = new ArrayList<>();
    int at = 2 * Long.BYTES + table * 3 * Long.BYTES;
    if (bytes.length >= HEADER_BYTES
        && file.getInt(0) == VERSION
        && file.getLong(at) == ENTRY_BYTES[table]) {
      for (int i = 0; i < file.getInt(at + 2 * Long.BYTES); i++) {
        int offset = (int) file.getLong(at + Long.BYTES) + i * ENTRY_BYTES[table];
        entries.add(file.slice(offset, ENTRY_BYTES[table]).order(ByteOrder.nativeOrder()));
      }
    }
    return entries;
  }

  /** Those of the {@code step}, with each host's number in the job. */
  private static List<ByteBuffer> adapters(PmiJobLayout layout, byte[] step) {
    List<ByteBuffer> hosts = table(step, HOSTS);
    List<ByteBuffer> adapters = new ArrayList<>();
    for (ByteBuffer adapter : table(step, ADAPTERS)) {
      ByteBuffer field = hosts.get(adapter.getInt(0)).slice(Integer.BYTES, NAME_BYTES);
      int host = layout.hosts().indexOf(UTF_8.decode(field).toString().split("\0", 2)[0]);
      if (host >= 0) {
        adapters.add(adapter.putInt(0, host));
      }
    }
    return adapters;
  }

  static byte[] apinfo(PmiJobLayout layout, byte[] step) {
    List<ByteBuffer> profiles = table(step, PROFILES);
    List<ByteBuffer> adapters = adapters(layout, step);
    int programs = layout.programByRank()[layout.ranks() - 1] + 1;
    int hosts = layout.hosts().size();
    int[] entries = {profiles.size(), programs, layout.ranks(), hosts, adapters.size()};
    int size = HEADER_BYTES;
    for (int table = 0; table < entries.length; table++) {
      size += entries[table] * ENTRY_BYTES[table];
    }
    ByteBuffer file = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    file.putInt(VERSION).putInt(0).putLong(size);
    long offset = HEADER_BYTES;
    for (int table = 0; table < entries.length; table++) {
      file.putLong(ENTRY_BYTES[table]).putLong(offset).putInt(entries[table]).putInt(0);
      offset += (long) entries[table] * ENTRY_BYTES[table];
    }
    file.position(HEADER_BYTES);
    profiles.forEach(file::put);
    for (int first = 0, end = 0; first < layout.ranks(); first = end) {
      int[] onHost = new int[hosts];
      int most = 0;
      for (;
          end < layout.ranks() && layout.programByRank()[end] == layout.programByRank()[first];
          end++) {
        most = Math.max(most, ++onHost[layout.hostByRank()[end]]);
      }
      file.putInt(end - first).putInt(most).putInt(1);
    }
    int[] onHost = new int[hosts];
    for (int rank = 0; rank < layout.ranks(); rank++) {
      int host = layout.hostByRank()[rank];
      file.putInt(onHost[host]++).putInt(layout.programByRank()[rank]).putInt(host);
    }
    // As in Slurm's file, a short name keeps the tail of a longer one after its closing zero.
    byte[] field = new byte[NAME_BYTES];
    for (String name : layout.hosts()) {
      String digits = name.replaceFirst("^nid(\\d{1,9}).*", "$1");
      file.putInt(digits.equals(name) ? -1 : Integer.parseInt(digits));
      byte[] bytes = name.getBytes(UTF_8);
      int length = Math.min(bytes.length, NAME_BYTES - 1);
      System.arraycopy(bytes, 0, field, 0, length);
      field[length] = 0;
      file.put(field);
    }
    adapters.forEach(file::put);
    return file.array();
  }
}
