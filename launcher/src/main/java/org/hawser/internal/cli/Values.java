package org.hawser.internal.cli;

import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.hawser.internal.cli.RunArguments.Use;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.NumberLists;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.spec.DebugSpec;
import org.hawser.internal.runtime.spec.PortRange;

/** Reads the values of options. */
final class Values {
  private static final int USUAL_DEBUG_PORT = 5005;
  private static final double MAX_SECONDS = 1e9;

  private Values() {}

  static int count(Use use) throws UsageException {
    return count(use.value(), use.flag());
  }

  /** A number of ranks, replicas or slots, which {@code owner} asks for. */
  static int count(String text, String owner) throws UsageException {
    int count = naturalOrMinusOne(text);
    if (count < 1 || count > JobShape.MAX_PROCESSES) {
      throw new UsageException(
          owner + " needs a number from 1 to " + JobShape.MAX_PROCESSES + ", not '" + text + "'");
    }
    return count;
  }

  private static int naturalOrMinusOne(String text) {
    try {
      return Math.max(Integer.parseInt(text.strip()), -1);
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  static Duration seconds(Use use) throws UsageException {
    double seconds;
    try {
      seconds = new BigDecimal(use.value()).doubleValue();
    } catch (NumberFormatException e) {
      seconds = 0;
    }
    if (seconds < 0.001 || seconds > MAX_SECONDS) {
      throw new UsageException(
          use.flag() + " needs a positive number of seconds, not '" + use.value() + "'");
    }
    return Duration.ofMillis(Math.round(seconds * 1000));
  }

  static Path path(Use use) throws UsageException {
    try {
      return Path.of(use.value());
    } catch (InvalidPathException e) {
      throw new UsageException(use.flag() + ": " + e.getMessage(), e);
    }
  }

  /** The one of {@code constants} that the value names in lower case, as the {@code rule} says. */
  static <E extends Enum<E>> E constant(Use use, String rule, List<E> constants)
      throws UsageException {
    for (E constant : constants) {
      if (constant.name().toLowerCase(Locale.ROOT).equals(use.value())) {
        return constant;
      }
    }
    throw new UsageException(use.flag() + " " + rule + ", not '" + use.value() + "'");
  }

  static int machineWord(Use use) throws UsageException {
    try {
      return MachineWord.parse(use.value());
    } catch (IllegalArgumentException e) {
      throw new UsageException(use + ": " + e.getMessage(), e);
    }
  }

  /** {@code RANK[:PORT]}. */
  static DebugSpec debug(Use use) throws UsageException {
    String[] parts = use.value().split(":", 2);
    int rank = naturalOrMinusOne(parts[0]);
    if (rank < 0) {
      throw new UsageException(use.flag() + " needs RANK or RANK:PORT, not '" + use.value() + "'");
    }
    return new DebugSpec(
        rank, parts.length == 1 ? USUAL_DEBUG_PORT : PortRange.port(parts[1], use.flag()));
  }

  /** A list of {@code things} such as {@code 0,4-7}, which is the value or a part of it. */
  static BitSet numbers(Use use, String text, String things) throws UsageException {
    BitSet chosen = NumberLists.parse(text);
    if (chosen == null) {
      throw new UsageException(
          use.flag() + " needs " + things + " such as 0,4-7, not '" + use.value() + "'");
    }
    return chosen;
  }
}
