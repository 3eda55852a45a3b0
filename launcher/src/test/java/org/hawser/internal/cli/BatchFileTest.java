package org.hawser.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.hawser.internal.cli.BatchFile.Line;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.HostEntry;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchFileTest {
  private final BatchFile reader;

  BatchFileTest() throws UsageException {
    List<HostEntry> hosts = List.of(HostEntry.of("big", 500));
    reader = new BatchFile(RuntimeHosts.of(hosts, null, false, Map.of()), Path.of("out"));
  }

  @Test
  void aLineIsReadForTheHostsOfItsBatch() throws UsageException {
    List<Line> lines = reader.parse("f", "--replicate 499 a\n--output-dir own b");
    assertThat(lines.get(0).job().shape().processes()).hasSize(501);
    assertThat(lines)
        .extracting(line -> line.job().streams().directory())
        .containsExactly(Path.of("out/1"), Path.of("own"));
  }

  @Test
  void splitsWordsAsAShellDoes() throws UsageException {
    assertThat(CommandLines.split("a\t 'b \\ c'\"d \\\" \\e\" '' f\\ g#h\u00A0i # j 'k"))
        .containsExactly("a", "b \\ cd \" \\e", "", "f g#h", "i");
  }

  @Test
  void takesFilesAsPeopleSaveAndPasteThem() throws UsageException {
    String text = "\uFEFF# it's mine\\\r\n-np 2 \\\r\n  a\r\n\r\n./hawser run b\rmpirun -n 3 c";
    List<Line> lines = reader.parse("f", text);
    assertThat(lines).extracting(Line::number).containsExactly(2, 5, 6);
    assertThat(lines)
        .extracting(line -> line.job().programs().getFirst())
        .extracting(program -> program.ranks() + " " + program.request().words())
        .containsExactly("2 [a]", "500 [b]", "3 [c]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '"',
      textBlock =
          """
          app 'x           ! the quote ' is not closed
          app > out        ! no shell reads this line, so > must be in quotes
          app $HOME        ! no shell reads this line, so $ must be in quotes
          app “x y”        ! it has a curly quote
          -np 2            ! no program to run
          --tagoutput app  ! unknown option
          --pmi pmi2 app   ! --pmi needs pmi1, pmix or cray
          --mpi other app  ! --mpi is hawser or native
          --dry-run app    ! --dry-run starts no job
          """)
  void namesEachBadLine(String line, String cause) {
    assertThatThrownBy(() -> reader.parse("f", line + "\ngood\n" + line))
        .hasMessageContainingAll("f line 1: " + cause, "f line 3: " + cause);
  }

  @Test
  void refusesWhatIsNoBatch() {
    assertThatThrownBy(() -> reader.parse("f", "# nothing\n")).hasMessage("f holds no job");
    assertThatThrownBy(() -> reader.parse("f", "a\0p\0p\0")).hasMessageContaining("UTF-8");
    assertThatThrownBy(() -> reader.read("/no/such")).hasMessageContaining("/no/such");
  }
}
