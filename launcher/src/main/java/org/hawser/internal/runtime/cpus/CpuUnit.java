package org.hawser.internal.runtime.cpus;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The parts of a host to which a process can be bound. */
public enum CpuUnit {
  HWTHREAD,
  CORE,
  L1CACHE,
  L2CACHE,
  L3CACHE,
  NUMA,
  SOCKET,
  MACHINE;

  /** Null unless Open MPI or Hydra has that word for a unit. */
  public static @Nullable CpuUnit named(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "hwthread" -> HWTHREAD;
      case "core" -> CORE;
      case "l1cache" -> L1CACHE;
      case "l2cache" -> L2CACHE;
      case "l3cache" -> L3CACHE;
      case "numa" -> NUMA;
      case "socket", "package" -> SOCKET;
      case "machine", "board" -> MACHINE;
      default -> null;
    };
  }

  /** As in "2 sockets". */
  String counted(int count) {
    String word = this == NUMA ? "NUMA domain" : name().toLowerCase(Locale.ROOT);
    return count + " " + word + (count == 1 ? "" : "s");
  }
}
