package org.hawser.internal.runtime.placement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hawser.internal.runtime.placement.HostEntry.UNLIMITED;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.hawser.internal.runtime.TextFile;
import org.hawser.internal.runtime.UsageException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
  private static final String EVERY_FORM =
      """
      # all forms
      ann@n[01-03,7]:2, b04-[09-10] front=gate
      [2001:db8::1]:4 max_slots = 8
      fe80::1%eth0 user=bob cpu=3
      """;

  static List<HostEntry> read(String text) throws UsageException {
    return new HostList().addFile("hosts", text.getBytes(UTF_8)).machines();
  }

  static String summary(List<HostEntry> machines) {
    return machines.stream()
        .map(host -> host.login() + "*" + host.slots())
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hydra-no-final-newline", "openmpi", "range", "repeated", "windows"})
  void readsFilesAsPeopleSaveThem(String name) throws Exception {
    Path file = Path.of(getClass().getResource(name + ".txt").toURI());
    assertThat(summary(new HostList().addFile(file).machines())).isEqualTo("n1*2 n2*2 n3*2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,b:2                     | a*1 b*2
          a, b ,a,A,                | a*3 b*1
          node[01-03,7]             | node01*1 node02*1 node03*1 node7*1
          b04-[09-10],c[1,3-4]:2    | b04-09*1 b04-10*1 c1*2 c3*2 c4*2
          r[1-2]n[9-10].lab         | r1n9.lab*1 r1n10.lab*1 r2n9.lab*1 r2n10.lab*1
          10.0.0.[1-2]:3            | 10.0.0.1*3 10.0.0.2*3
          ann@a:2,ann@lab.org@b     | ann@a*2 ann@lab.org@b*1
          a:2 user=ann ifhn=a-ib    | ann@a*2
          a cpu=3                   | a*3
          a max-slots=4             | a*4
          ::1,[0:0::1]:2            | ::1*3
          2001:db8::2 slots=2       | 2001:db8::2*2
          ann@[fe80::1%nic7]:2      | ann@fe80::1%nic7*2
          """)
  void readsEachSpelling(String list, String expected) throws Exception {
    assertThat(summary(new HostList().addList("--host", list).machines())).isEqualTo(expected);
    assertThat(summary(read(list))).isEqualTo(expected);
  }

  @Test
  void keepsAttributesAndTellsEqualNamesInTwoClustersApart() throws Exception {
    assertThat(read("n1 front=fa max_slots=4 slots=1\nn1 front=fb\nann@n1 front=FA"))
        .containsExactly(
            new HostEntry("n1", "ann", 2, 4, "fa"), new HostEntry("n1", null, 1, UNLIMITED, "fb"));
  }

  @Test
  void acceptsOldLineEndsOddBlanksAndCommentsInOtherEncodings() throws Exception {
    assertThat(summary(read("a\u00a0slots=2\r\uFEFFb\r"))).isEqualTo("a*2 b*1");
    byte[] latin = "a # caf\u00e9\nb".getBytes(ISO_8859_1);
    assertThat(summary(new HostList().addFile("hosts", latin).machines())).isEqualTo("a*1 b*1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          a slots=two             | slots must be a number from 0 to 65536, not 'two'
          a max_slots=0           | max_slots must be a number from 1 to 65536, not '0'
          a binding=gpu           | binding needs none, hwthread, core, l1cache, l2cache, l3cache, numa, socket, rr or user:CPUS, not 'gpu'
          a:99999999999           | slots must be a number from 0 to 65536, not '99999999999'
          a:2 slots=3             | slots is both '3' and '2'
          a slots=3 max_slots=2   | a has 3 slots, but max_slots=2
          a slot=2                | unknown key 'slot'; the keys are slots, max_slots, user, jdk, dir, launch, binding, front, relay_port and relay_key
          a jdk=jdk25             | jdk must start with / or ~/, not 'jdk25'
          a dir=~ann              | dir must start with / or ~/, not '~ann'
          a launch=rsh            | launch must be ssh or srun, not 'rsh'
          a front=@f              | '' is not a user name
          a front=f relay_port=0  | relay_port must be a number from 1 to 65535, not '0'
          a front=f relay_key=    | relay_key needs the name of a file
          a relay_port=7000       | relay_port and relay_key need front= on the same line
          a 2                     | a number stands alone; write slots=2
          a b                     | 'b' is not KEY=VALUE; put each host on a line of its own
          a port=22               | port= is not supported; set Port in ~/.ssh/config
          slots=2                 | a host name must come first, not 'slots=2'
          -v                      | '-v' is not a host name
          a;b                     | 'a;b' is not a host name
          n\u20131                | 'n<U+2013>1' is not a host name
          -l@a                    | '-l' is not a user name
          a front=                | '' is not a host name
          bob@first               | first has user=bob here, but user=ann earlier
          a:2:3                   | 'a:2:3' is neither HOST:SLOTS nor an IPv6 address
          n[1-3                   | 'n[1-3' has a [ without a ]
          n[3-1]                  | the range 3-1 in 'n[3-1]' runs backwards
          n[a-c]                  | 'a-c' in 'n[a-c]' is neither a number nor a range like 01-04
          n[0-999999999]          | 'n[0-999999999]' names more than 65536 hosts
          n[1-999][1-999][1-999]  | 'n[1-999][1-999][1-999]' names more than 65536 hosts
          n[1-65536]              | there are more than 65536 hosts
          """)
  void namesTheFileTheLineAndTheCause(String line, String cause) {
    assertThatThrownBy(() -> read("ann@first\r\n\r\n" + line))
        .isInstanceOf(UsageException.class)
        .hasMessage("hosts line 3: " + cause);
  }

  @Test
  void refusesWhatIsNoHostfile(@TempDir Path folder) {
    assertThatThrownBy(() -> read("# nothing\n")).hasMessage("the hostfile hosts names no host");
    assertThatThrownBy(() -> new HostList().addList("-H", ",")).hasMessage("-H names no host");
    assertThatThrownBy(() -> new HostList().addFile("hosts", "# lab\na".getBytes(UTF_16)))
        .hasMessage("hosts line 1: it holds NUL bytes, as UTF-16 does; save the file as UTF-8");
    assertThatThrownBy(() -> new HostList().addFile(folder.resolve("absent")))
        .hasMessageEndingWith("absent: no such file");
    assertThatThrownBy(() -> new HostList().addFile(folder))
        .hasMessageStartingWith("cannot read the hostfile " + folder);
  }

  @Test
  void boundsSizeAndWork() {
    assertThatThrownBy(() -> read("a\n".repeat(TextFile.MAX_BYTES)))
        .hasMessage("the hostfile hosts is larger than 4 MiB");
    assertThatThrownBy(() -> read("n[1-65536],".repeat(100_000)))
        .hasMessageEndingWith("hosts are named more than 1048576 times");
    assertThatThrownBy(() -> read("n[1-65536]" + "x".repeat(1_000_000)))
        .hasMessageEndingWith("...' is longer than a host name can be");
  }

  @Test
  void randomTruncatedAndDamagedBytesAreReadOrCleanlyRefused() {
    byte[] valid = EVERY_FORM.getBytes(UTF_8);
    for (int length = 0; length <= valid.length; length++) {
      readOrRefuse(Arrays.copyOf(valid, length));
    }
    Random random = new Random(1);
    for (int trial = 0; trial < 5000; trial++) {
      byte[] noise = new byte[random.nextInt(40)];
      random.nextBytes(noise);
      readOrRefuse(noise);
      byte[] damaged = valid.clone();
      for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
        damaged[random.nextInt(valid.length)] = valid[random.nextInt(valid.length)];
      }
      readOrRefuse(damaged);
    }
  }

  private static void readOrRefuse(byte[] content) {
    try {
      for (HostEntry machine : new HostList().addFile("hosts", content).machines()) {
        assertThat(machine.login()).matches("[\\w:][\\w.:%@-]*");
        assertThat(machine.slots()).isBetween(0, machine.maxSlots());
      }
    } catch (UsageException e) {
      assertThat(e.getMessage()).matches("hosts line \\d+: [ -~]{1,1200}|.* names no host");
    }
  }
}
