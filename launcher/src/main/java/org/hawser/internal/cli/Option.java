package org.hawser.internal.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of {@code hawser run}. As with {@code mpirun}, each takes one dash or two. */
enum Option {
  RANKS(1, "-np", "-n", "-c"),
  REPLICAS(1, "--replicas"),
  REPLICATE(1, "--replicate"),
  REDUNDANT(0, "--redundant"),
  CHECK_TWINS(0, "--check-twins"),
  NO_CHECK_TWINS(0, "--no-check-twins"),
  NO_REPLACE(0, "--no-replace"),
  WITH_FT(1, "--with-ft"),
  CHECKPOINT(1, "--checkpoint"),
  CHECKPOINT_EVERY(1, "--checkpoint-every"),
  FAILURE_TIMEOUT(1, "--failure-timeout"),
  CLASS_PATH(1, "-cp", "-classpath", "--class-path"),
  EXPORT(1, "-x"),
  REPRESENTATION(1, "--repr"),
  DIRECTORY(1, "-wdir", "-wd"),
  TIMEOUT(1, "--timeout"),
  GRACE(1, "--grace"),
  TAG_OUTPUT(0, "--tag-output", "-prepend-rank", "-l"),
  OUTPUT_DIRECTORY(1, "--output-dir", "--output-filename"),
  EVENTS(1, "--events"),
  TRACE(1, "--trace"),
  DEBUG(1, "--debug"),
  STATS(0, "--stats"),
  DRY_RUN(0, "--dry-run"),
  HELP(0, "--help", "-h"),
  VERSION(0, "--version", "-V"),
  HOSTS(1, "--host", "-H", "-hosts"),
  HOSTFILE(1, "--hostfile", "-machinefile", "-f"),
  DEFAULT_HOSTFILE(1, "--default-hostfile"),
  RANKFILE(1, "--rankfile", "-rf"),
  PROGRAM_FILE(1, "--app", "-configfile"),
  MAP_BY(1, "--map-by"),
  RANK_BY(1, "--rank-by"),
  BIND_TO(1, "--bind-to", "-binding"),
  REPORT_BINDINGS(0, "--report-bindings"),
  RANKS_PER_HOST(1, "-ppn", "-N", "--npernode", "-perhost"),
  CPUS_PER_RANK(1, "--cpus-per-proc", "--cpus-per-rank"),
  CPU_SET(1, "--cpu-set", "--cpu-list"),
  COUNT_HWTHREADS(0, "--use-hwthread-cpus"),
  NO_OVERSUBSCRIBE(0, "--nooversubscribe"),
  NO_LOCAL(0, "--nolocal", "-skip-launch-node"),
  RESOURCE_MANAGER(1, "-rmk"),
  LAUNCHER(1, "-launcher", "-bootstrap"),

  /** Each stands for another option with a value: see {@link Synonyms}. */
  SHORTHAND(
      0, "--pernode", "--bynode", "--byslot", "--bycore", "--bind-to-core", "--bind-to-socket"),
  SHORTHAND_WITH_VALUE(1, "--npersocket", "--ppr"),

  LAUNCH_AGENT(1, "--launch-agent", "-launcher-exec"),
  COMPRESS(1, "--compress"),
  LINK(1, "--link"),
  MPI(1, "--mpi"),
  INTERFACES(1, "--interfaces", "-iface"),
  PORTS(1, "--ports"),
  PMI(1, "--pmi"),
  MCA(2, "--mca", "--gmca", "--omca", "--prtemca", "--pmixmca"),
  GLOBAL_VARIABLE(2, "-genv"),
  PROGRAM_VARIABLE(2, "-env"),

  /** These ask for what Hawser does anyway. */
  IMPLIED(0, "--oversubscribe", "--allow-run-as-root", "-genvall", "-envall", "--quiet", "-q"),

  /** Hawser always has the kinds of host memory, and a program asks which others it has got. */
  MEMORY_KINDS(1, "-mpi-memory-alloc-kinds", "-memory-alloc-kinds"),
  /** These tune what Hawser does not have, and a job is right without them. */
  MEANINGLESS(
      0,
      "--display-map",
      "--display-allocation",
      "--enable-recovery",
      "-disable-auto-cleanup",
      "-print-all-exitcodes",
      "--verbose",
      "-v"),
  MEANINGLESS_WITH_VALUE(1, "--prefix", "-membind", "-genvlist", "-envlist"),

  /** Ignoring one of these would give the user something else than was asked for. */
  UNSUPPORTED(
      0,
      "--stdin",
      "--tune",
      "-order-nodes",
      "-gpus-per-proc",
      "-genvnone",
      "-envnone",
      "--merge-stderr-to-stdout",
      "--timestamp-output",
      "-outfile-pattern",
      "-errfile-pattern");

  /** How many words follow the option. */
  final int values;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<String> spellings;

  Option(int values, String... spellings) {
    this.values = values;
    this.spellings = List.of(spellings);
  }

  static @Nullable Option named(String flag) {
    String name = withoutDashes(flag);
    for (Option option : values()) {
      if (option.spellings.stream().map(Option::withoutDashes).anyMatch(name::equals)) {
        return option;
      }
    }
    return null;
  }

  /** The known spelling that takes the fewest edits to reach from {@code flag}. */
  static String nearest(String flag) {
    String name = withoutDashes(flag);
    String nearest = "";
    int least = Integer.MAX_VALUE;
    for (Option option : values()) {
      for (String spelling : option.spellings) {
        String known = withoutDashes(spelling);
        // An abbreviation is as near as a slip of one letter.
        int edits = name.length() > 2 && known.startsWith(name) ? 1 : editDistance(name, known);
        if (edits < least) {
          least = edits;
          nearest = spelling;
        }
      }
    }
    return nearest;
  }

  static String withoutDashes(String flag) {
    return flag.substring(flag.startsWith("--") ? 2 : 1);
  }

  static int editDistance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
