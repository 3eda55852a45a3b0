package org.hawser.internal.runtime.job;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job is ended: each of {@code signals} with {@code patience} after it, then SIGKILL.
 *
 * @param isGrace whether it is the whole job's time to save its work. Descendants then get the
 *     signal too, and the job goes on as usual for as long as it can
 */
public record Escalation(List<String> signals, Duration patience, boolean isGrace) {
  public static final Escalation PROMPT =
      new Escalation(List.of("TERM"), Duration.ofSeconds(1), false);
  public static final Escalation AT_ONCE = new Escalation(List.of(), Duration.ZERO, false);

  private static final Duration USUAL_GRACE = Duration.ofSeconds(30);

  public static Escalation patient(Duration patience) {
    return new Escalation(List.of("INT", "TERM"), patience, false);
  }

  /** {@code asked} is the value of {@code --grace}. */
  public static Escalation grace(@Nullable Duration asked) {
    return new Escalation(List.of("TERM"), requireNonNullElse(asked, USUAL_GRACE), true);
  }
}
