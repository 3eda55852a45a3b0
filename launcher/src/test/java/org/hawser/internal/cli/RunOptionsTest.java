package org.hawser.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.job.Compression;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.program.ProgramRequest;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.spec.JobSpecBuilder;
import org.hawser.internal.runtime.spec.NetworkSpec;
import org.hawser.internal.runtime.spec.PortRange;
import org.hawser.internal.wire.ControlMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunOptionsTest {
  static JobSpec spec(String line, RuntimeHosts hosts) throws UsageException {
    JobSpecBuilder job = new JobSpecBuilder(hosts);
    RunArguments.parse(List.of(line.split(" "))).applyTo(job);
    return job.build();
  }

  private static JobSpec spec(String line) throws UsageException {
    return spec(line, RuntimeHosts.of(List.of(), null, true, Map.of()));
  }

  @ParameterizedTest
  @CsvSource({
    "app, true",
    "--no-check-twins app, false",
    "--no-check-twins --check-twins app, true"
  })
  void twinsAreCheckedUnlessTheLastWordIsAgainstIt(String line, boolean checks) throws Exception {
    assertThat(spec(line).checksTwins()).isEqualTo(checks);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -np 3 app                                | [1, 1, 1]
          --np=2 --replicas=3 app -np 9            | [3, 3]
          -n 6 --redundant app                     | [2, 2, 2]
          -np 6 --replicate 0,3-4 app              | [2, 1, 1, 2, 2, 1]
          -np 2 --replicate 1 --replicas 3 app     | [1, 3]
          -host localhost:2,127.0.0.1,[::1]:1 app  | [1, 1, 1, 1]
          -hosts localhost -ppn 3 app              | [1, 1, 1]
          -np 3 -H localhost:1 -- -app             | [1, 1, 1]
          farmer : -np 2 --replicate 0 worker      | [2, 1, 1]
          """)
  void givesEachRankItsReplicas(String line, String replicas) throws UsageException {
    JobShape shape = spec(line).shape();
    assertThat(IntStream.range(0, shape.ranks()).mapToObj(shape::replicas).toList())
        .hasToString(replicas);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          -np 2                                | no program to run
          app :                                | no program to run
          -np                                  | -np needs a value
          -np 0 app                            | -np needs a number from 1 to 65536, not '0'
          -np App.java                         | no program to run
          -np 99999999999 app                  | -np needs a number
          -np 60000 --replicas 2 app           | 1 to 65536 processes, not 120000
          -np 5 --redundant app                | must be even, not 5
          -np 4 --redundant --replicas 2 app   | cannot go with --replicas
          -np 4 --replicate 2-4 app            | names rank 4, but the ranks are 0 to 3
          -np 4 --replicate 3-1 app            | needs ranks such as 0,4-7
          -np 4 --replicate 1, app             | needs ranks such as 0,4-7
          --timeout NaN app                    | --timeout needs a positive number of seconds
          --failure-timeout -1 app             | --failure-timeout needs a positive number
          --stats=yes app                      | --stats takes no value
          --mca btl                            | --mca needs a name and a value
          -x =1 app                            | -x needs a variable's name
          -wdir /no/such app                   | no such directory: /no/such
          --host a:two app                     | --host: slots must be a number
          --hostfile /no/such app              | cannot read the hostfile /no/such
          --redundant app                      | --redundant needs -np
          --pmi pmix --replicas 2 app          | which cannot have replicas
          --pmi pmix --mpi hawser app          | goes neither with --pmi
          -np 2 --debug 2 app                  | a rank below 2
          --debug 0:x app                      | --debug needs ports from 1
          --replicate 2000000000 app           | needs ranks such as 0,4-7
          --stdin 1 app                        | does not support --stdin
          --link udp app                       | --link needs auto, tcp or ofi, not 'udp'
          --compress lz4 app                   | --compress needs auto, on or off, not 'lz4'
          --ports 9-3 app                      | the range 9-3 runs backwards
          --ports 1-70000 app                  | needs ports from 1 to 65535, not '70000'
          --interfaces 10.0.0.0/33 app         | more prefix bits than its address
          --tagoutput app                      | did you mean --tag-output?
          --oversub app                        | did you mean --oversubscribe?
          --map-by dist app                    | --map-by needs slot, node
          --map-by socket:span app             | Hawser has no qualifier 'span'
          --map-by ppr:2 app                   | needs a count and a unit
          --map-by slot:PE=0 app               | --map-by PE needs a number
          --map-by rankfile app                | as in rankfile:file=FILE
          --map-by core --rank-by socket app   | --rank-by needs slot, node, core
          --bind-to gpu app                    | --bind-to needs none, hwthread
          -bind-to user:0+x app                | needs CPUs such as user:0+1
          --cpu-set 3-1 app                    | needs cores such as 0,4-7
          --mca rmaps_dist_device mlx5_0 app   | would move ranks in a way that Hawser lacks
          -H a:0 app                           | none of the hosts has a slot
          --nolocal app                        | but the launcher's own
          -launcher fork -hosts a,b app        | cannot start ranks on other hosts
          --app /no/such                       | cannot read the file of programs /no/such
          --app programs app                   | none can stand beside them
          --grace soon app                     | --grace needs a positive number
          -np4 app                             | did you mean -np?
          """)
  void refusesWithTheCause(String line, String cause) {
    assertThatThrownBy(() -> spec(line))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --link tcp --ports 5000-5009 --interfaces eth0               | TCP   | eth0 | 5000 | 5009
          --link ofi                                                   | OFI   | ''   | 0    | 0
          --ports 5000 -iface ib0                                      | AUTO  | ib0  | 5000 | 5000
          -genv MPIR_CVAR_CH3_PORT_RANGE 10:20                         | AUTO  | ''   | 10   | 20
          --mca btl tcp,self --mca btl_tcp_if_exclude lo               | TCP   | ^lo  | 0    | 0
          --mca btl_tcp_port_range_v4 5 --mca btl_tcp_port_min_v4 2000 | AUTO  | ''   | 2000 | 2004
          """)
  void readsTheNetworkInAnySpelling(
      String line, LinkChoice link, String interfaces, int firstPort, int lastPort)
      throws UsageException {
    JobSpec spec = spec(line + " app");
    assertThat(spec.network())
        .isEqualTo(
            new NetworkSpec(
                link, interfaces, new PortRange(firstPort, lastPort), Compression.AUTO));
    assertThat(spec.passedOverNotice(false)).isNull();
  }

  @Test
  void laterProgramsInheritTheFirstOnesSettingsButNotItsOwnVariables() throws UsageException {
    JobSpec spec = spec("-x A=1 -env B 2 -cp one -Dp=1 first x : -genv C=3 -cp two -Xss1m second");
    ProgramRequest first = spec.programs().get(0).request();
    ProgramRequest second = spec.programs().get(1).request();
    assertThat(first.words()).containsExactly("first", "x");
    assertThat(first.environment()).isEqualTo(Map.of("A", "1", "B", "2", "C", "3"));
    assertThat(first.classPath()).isEqualTo("one");
    assertThat(second.environment()).isEqualTo(Map.of("A", "1", "C", "3"));
    assertThat(second.classPath()).isEqualTo("two:one");
    assertThat(second.jvmOptions()).containsExactly("-Dp=1", "-Xss1m");
  }

  @Test
  void aProgramBesideAnUnlikeOneIsToldSo() throws UsageException {
    assertThat(spec("a : --repr s390x b").programs())
        .extracting(
            program -> program.request().environment().get(ControlMessage.REPRESENTATION_VARIABLE))
        .containsExactly("", MachineWord.format(MachineWord.parse("s390x")));
  }

  @Test
  void theWordsForOneGroupLeaveItsBuilderAsItWas() throws UsageException {
    JobSpecBuilder job = new JobSpecBuilder(RuntimeHosts.of(List.of(), null, true, Map.of()));
    RunArguments.parse(List.of("--replicate", "1", "-v", "a")).applyTo(job.clone());
    assertThat(job)
        .usingRecursiveComparison()
        .isEqualTo(new JobSpecBuilder(RuntimeHosts.of(List.of(), null, true, Map.of())));
  }

  @Test
  void passesOverOnlyWhatItDoesNotDo() throws UsageException {
    assertThat(spec("--bind-to none --map-by node --oversubscribe app").passedOver()).isEmpty();
    JobSpec spec = spec("--map-by socket --prefix /opt -mca pml ob1 --mca oob tcp app");
    assertThat(spec.passedOverNotice(false))
        .endsWith(": --prefix /opt, --mca oob tcp, -mca pml ob1");
    assertThat(spec.passedOverNotice(true)).endsWith(": --prefix /opt, --mca oob tcp");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --rankfile      | rank 0=a slot=0;rank 2=a slot=1 | has no line for rank 1
          --rankfile      | rank 0=a slot=0;rank 0=b slot=1 | line 2: rank 0 has an earlier line
          --rankfile      | rank 0=a slot=x                 | line 1: 'x' is not a list of cores
          --rankfile      | a slots=2                       | is not rank N=HOST
          -H b --rankfile | rank 0=a                        | on 'a', which is not among the job's hosts
          --app           | -np 1 a;-np 2 b >log            | line 2: no shell reads this line
          --app           | ;                               | names no program
          -H c -f         | a;b                             | c is not in the hostfile
          """)
  void namesWhatIsWrongInAFile(String option, String lines, String cause, @TempDir Path folder)
      throws Exception {
    Path file = Files.writeString(folder.resolve("file"), lines.replace(';', '\n'));
    assertThatThrownBy(() -> spec(option + " " + file + (option.equals("--app") ? "" : " app")))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void openMpisVariablesHoldUnlessAnOptionSaysOtherwise() throws UsageException {
    Map<String, String> variables = Map.of("OMPI_MCA_rmaps_base_mapping_policy", "ppr:3:node");
    for (Map.Entry<String, Integer> line : Map.of("app", 3, "-N 5 app", 5).entrySet()) {
      JobSpecBuilder job = new JobSpecBuilder(RuntimeHosts.of(List.of(), null, true, Map.of()));
      RunArguments.parse(List.of(line.getKey().split(" ")))
          .withDefaultsFrom(variables)
          .applyTo(job);
      assertThat(job.build().shape().ranks()).isEqualTo(line.getValue());
    }
  }

  @Test
  void readsAHostfileAndNamesItsBadLine(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("hosts");
    Files.writeString(
        file, "# mine\r\nlocalhost slots = 2 max_slots=8\r\n\r\nlocalhost:3 # too\r\n");
    assertThat(spec("-f " + file + " app").shape().ranks()).isEqualTo(5);
    Files.writeString(file, "localhost\nlocalhost slots=many\n");
    assertThatThrownBy(() -> spec("-f " + file + " app")).hasMessageContaining("hosts line 2");
  }
}
