package org.hawser.internal.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hawser.internal.cli.RunArguments.Use;
import org.hawser.internal.runtime.UsageException;

/**
 * The options of a job with checkpoints that hold on when it is resumed, unless others are given.
 */
final class LastingOptions {
  private static final Set<Option> OF_HOSTS =
      EnumSet.of(
          Option.HOSTS,
          Option.HOSTFILE,
          Option.DEFAULT_HOSTFILE,
          Option.RANKFILE,
          Option.RANKS_PER_HOST,
          Option.NO_LOCAL);
  private static final Set<Option> OF_REPLICAS = EnumSet.of(Option.REPLICAS, Option.REPLICATE);
  private static final Set<Option> WITH_PATHS =
      EnumSet.of(Option.HOSTFILE, Option.RANKFILE, Option.OUTPUT_DIRECTORY);
  private static final Set<Option> OTHERS =
      EnumSet.of(
          Option.MAP_BY,
          Option.RANK_BY,
          Option.BIND_TO,
          Option.CPUS_PER_RANK,
          Option.COUNT_HWTHREADS,
          Option.NO_REPLACE,
          Option.NO_CHECK_TWINS,
          Option.FAILURE_TIMEOUT,
          Option.GRACE,
          Option.TAG_OUTPUT,
          Option.OUTPUT_DIRECTORY,
          Option.LAUNCH_AGENT,
          Option.LINK,
          Option.COMPRESS,
          Option.INTERFACES,
          Option.PORTS);

  private LastingOptions() {}

  /** They mean the same in another directory. */
  static List<String> wordsOf(List<Use> uses) throws UsageException {
    List<String> words = new ArrayList<>();
    for (Use use : uses) {
      Option option = use.option();
      if (OF_HOSTS.contains(option) || OTHERS.contains(option)) {
        // The spelling may say whose order the hosts have.
        words.add(option.spellings.contains(use.flag()) ? use.flag() : option.spellings.getFirst());
        if (WITH_PATHS.contains(option)) {
          words.add(Values.path(use).toAbsolutePath().toString());
        } else {
          words.addAll(use.values().subList(0, Math.min(option.values, use.values().size())));
        }
      }
    }
    return words;
  }

  /** The {@code stored} ones that still hold, and then the {@code given} ones. */
  static List<Use> merge(List<Use> stored, List<Use> given, boolean hasAllocation) {
    Set<Option> overruled = EnumSet.noneOf(Option.class);
    given.forEach(use -> overruled.add(use.option()));
    if (hasAllocation || given.stream().anyMatch(HostOptions::namesHosts)) {
      overruled.addAll(OF_HOSTS);
    }
    if (!Collections.disjoint(overruled, OF_REPLICAS)) {
      overruled.addAll(OF_REPLICAS);
    }
    return Stream.concat(
            stored.stream().filter(use -> !overruled.contains(use.option())), given.stream())
        .toList();
  }
}
