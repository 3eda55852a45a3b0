package org.hawser.internal.error;

import static org.assertj.core.api.Assertions.assertThat;

/** Checks that bad input gets the right error. */
public final class Refusals {
  private Refusals() {}

  /** It catches nothing else, because the simulator ends a process by unwinding its stack. */
  public static void assertRefused(ErrorClass errorClass, String cause, Runnable call) {
    try {
      call.run();
    } catch (MpiError error) {
      assertThat(error).hasMessageContaining(cause);
      assertThat(error.errorClass()).as(error.getMessage()).isEqualTo(errorClass);
      return;
    }
    throw new AssertionError("expected the error " + errorClass + ": " + cause);
  }
}
