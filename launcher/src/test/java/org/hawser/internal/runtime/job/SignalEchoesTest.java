package org.hawser.internal.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SignalEchoesTest {
  private final SignalEchoes echoes = new SignalEchoes();
  private final List<String> passed = new ArrayList<>();

  private int passedBy(long millis) {
    echoes.passOnDue(millis, 2, passed::add);
    return passed.size();
  }

  @Test
  void aSignalToEveryStepIsNotPassedOnBeforeTheSlowerHostHasHadIt() {
    echoes.add("USR2", "h1", 0);
    assertThat(passedBy(400)).isZero();
    echoes.add("USR2", "h2", 500);
    assertThat(passedBy(600)).isZero();
    assertThat(passedBy(700)).isOne();
    assertThat(passedBy(1500)).isOne();
  }

  @Test
  void oneToTheLauncherOrToOneAgentIsPassedOnAllTheSame() {
    echoes.add("USR1", SignalEchoes.LAUNCHER, 0);
    echoes.add("USR2", "h1", 0);
    assertThat(passedBy(200)).isOne();
    assertThat(passedBy(1000)).isEqualTo(2);
  }
}
