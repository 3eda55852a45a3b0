package org.hawser.internal.core.match;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.stream.LongStream;
import org.hawser.internal.error.ErrorClass;
import org.junit.jupiter.api.Test;

class ClosuresTest {
  @Test
  void onlyTheLatestAndThoseInUseAreKept() {
    Closures closures = new Closures();
    for (long base = 1; base <= 10_000; base++) {
      closures.add(new Closures.Closure(base, true, ErrorClass.REVOKED, "revoked"));
      closures.sweep(() -> Set.of(7L));
    }
    assertThat(LongStream.rangeClosed(1, 10_000).filter(base -> closures.ofFamily(base) != null))
        .contains(7L, 10_001L - Closures.REMEMBERED, 10_000L)
        .hasSizeLessThanOrEqualTo(2 * (Closures.REMEMBERED + 1));
  }
}
