package org.hawser.internal.runtime.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RepeatFilterTest {
  private final RepeatFilter filter = new RepeatFilter(64);

  private String shownOf(String piece) {
    return piece.substring(filter.pass(piece.getBytes(UTF_8)));
  }

  @Test
  void whatIsPrintedAgainIsLeftOutUpToTheFirstLineThatDiffers() {
    shownOf("before\n");
    filter.onCheckpoint(filter.position());
    shownOf("same\ntook 3 s\nlast\n");
    filter.rewind();
    assertThat(shownOf("same\ntook 4 s\n")).isEqualTo("took 4 s\n");
    assertThat(shownOf("last\n")).isEqualTo("last\n");
    filter.rewind();
    assertThat(shownOf("same\ntook 4 s\nlast\nnew\n")).isEqualTo("new\n");
  }

  @Test
  void moreThanWasKeptIsShownAgain() {
    String lines = "line\n".repeat(100);
    shownOf(lines);
    filter.rewind();
    assertThat(shownOf(lines)).isEqualTo(lines);
  }
}
