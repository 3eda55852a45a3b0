package org.hawser.internal.runtime.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.Allocation;
import org.hawser.internal.runtime.placement.HostEntry;
import org.hawser.internal.runtime.placement.HostList;
import org.hawser.internal.runtime.placement.HostPool;
import org.hawser.internal.runtime.placement.MapBy;
import org.hawser.internal.runtime.placement.Placer;
import org.hawser.internal.runtime.placement.SlotRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostAccessFinderTest {
  private static final String CLUSTERS =
      "pub\na1,a2,n1,10.0.0.9 front=fa\nb1,n1 front=bob@fb user=ann\nfa";

  private static List<HostEntry> machines(String text) throws UsageException {
    return new HostList().addFile("hosts", text.getBytes(UTF_8)).machines();
  }

  private static HostAccessFinder hosts(String text, String thisMachine, String... allocated)
      throws UsageException {
    return new HostAccessFinder(
        machines(text),
        new HostAccessFinder.LauncherSurroundings(
            "rsh",
            new Allocation(
                "slurm",
                Allocation.NONE.hosts(),
                "",
                true,
                Stream.of(allocated)
                    .collect(Collectors.toMap(name -> name, _ -> Allocation.SlurmNode.PLAIN)),
                null),
            thisMachine::equals));
  }

  /** The logins on the way to a host, and srun if that starts it. */
  private static String way(HostAccess host) {
    Matcher steps =
        Pattern.compile("setsid srun|sh[' \\\\]+([\\w@.]+)[' \\\\]+exec")
            .matcher(String.join(" ", host.shell()));
    List<String> names =
        steps.results().map(step -> step.group(1) == null ? "srun" : step.group(1)).toList();
    return host.isLocal() ? "here" : names.isEmpty() ? "agent" : String.join(">", names);
  }

  private static List<String> ways(String text, String thisMachine, String... allocated)
      throws UsageException {
    return machines(text).stream()
        .map(hosts(text, thisMachine, allocated)::hostOf)
        .map(HostAccessFinderTest::way)
        .toList();
  }

  @ParameterizedTest(name = "from {0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pub      | pub | false | here fa>a1 fa>a2 fa>n1 fa>10.0.0.9 bob@fb>ann@b1 bob@fb>ann@n1 fa
          fa       | fa  | false | pub a1 a2 n1 10.0.0.9 bob@fb>ann@b1 bob@fb>ann@n1 here
          a1       | fa  | true  | pub here a2 n1 10.0.0.9 bob@fb>ann@b1 bob@fb>ann@n1 fa
          n1       | ''  | false | pub fa>a1 fa>a2 fa>n1 fa>10.0.0.9 bob@fb>ann@b1 bob@fb>ann@n1 fa
          10.0.0.9 | ''  | false | pub fa>a1 fa>a2 fa>n1 fa>10.0.0.9 bob@fb>ann@b1 bob@fb>ann@n1 fa
          """)
  void goesThroughAFrontNodeUnlessSureToBeInside(
      String thisMachine, String front, boolean isPrivate, String ways) throws UsageException {
    ClusterPosition launcher = hosts(CLUSTERS, thisMachine).launcher();

    assertThat(launcher.frontName()).isEqualTo(front);
    assertThat(launcher.isPrivate()).isEqualTo(isPrivate);
    assertThat(ways(CLUSTERS, thisMachine)).containsExactly(ways.split(" "));
  }

  @Test
  void everyHostHasAFrontNameAndAComputeName() throws UsageException {
    assertThat(machines(CLUSTERS).stream().map(hosts(CLUSTERS, "pub")::hostOf))
        .extracting(host -> host.position().frontName() + " " + host.name())
        .containsExactly(
            "pub pub", "fa a1", "fa a2", "fa fa/n1", "fa 10.0.0.9", "fb b1", "fb fb/n1", "fa fa");
  }

  @Test
  void eachCellIsStartedInItsOwnWay() throws UsageException {
    assertThat(ways("me jdk=/j\nh1\nn1 launch=srun\nn2 launch=srun front=f", "me", "n1"))
        .containsExactly("agent", "h1", "srun", "f>srun");
    assertThat(ways("me launch=ssh", "me")).containsExactly("me");
  }

  @Test
  void refusesFrontNodesThatMakeNoSense() {
    assertThatThrownBy(() -> hosts("a front=f relay_port=1\nb front=f relay_port=2", ""))
        .hasMessage("the hosts behind f disagree on relay_port: 1, 2");
    assertThatThrownBy(() -> hosts("a front=f\nf front=g", ""))
        .hasMessage("the front node f cannot itself be behind g");
    assertThatThrownBy(() -> hosts("a jdk=/x\na jdk=/y", ""))
        .hasMessageContaining("a has jdk=/y here, but jdk=/x earlier");
  }

  @Test
  void publicHostsCanComeLast() throws UsageException {
    MapBy order = MapBy.PUBLIC_LAST;
    HostPool pool = new HostPool(machines("pub\nfa\na1:2 front=fa\nb1 front=fb"), order);
    SlotRequest request = new SlotRequest(JobShape.uniform(5, 1), List.of(pool), new int[5]);

    assertThat(Placer.oversubscribing(request).dryRun())
        .isEqualTo("0 0 a1\n1 0 a1\n2 0 b1\n3 0 pub\n4 0 fa\n");
  }
}
