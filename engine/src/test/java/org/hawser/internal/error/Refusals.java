package org.hawser.internal.error;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Checks that bad input gets the right error. */
public final class Refusals {
  private Refusals() {}

  public static void assertRefused(ErrorClass errorClass, String cause, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(cause)
        .isInstanceOfSatisfying(
            MpiError.class, error -> assertThat(error.errorClass()).isEqualTo(errorClass));
  }
}
