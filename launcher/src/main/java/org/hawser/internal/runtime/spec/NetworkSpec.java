package org.hawser.internal.runtime.spec;

import org.hawser.internal.job.Compression;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.transport.tcp.Interfaces;

/**
 * How a job uses the network.
 *
 * @param interfaces names and subnets to use, or after {@code ^} to avoid; empty for the default
 */
public record NetworkSpec(
    LinkChoice link, String interfaces, PortRange ports, Compression compression) {
  /** The default for {@code interfaces}. */
  public static final String INTERFACES_VARIABLE = "HAWSER_INTERFACES";

  /** Returns the {@code selection} that the option or variable {@code owner} gave. */
  public static String checkInterfaces(String selection, String owner) throws UsageException {
    try {
      Interfaces.checkSyntax(selection);
      return selection;
    } catch (IllegalArgumentException e) {
      throw new UsageException(owner + ": " + e.getMessage(), e);
    }
  }
}
