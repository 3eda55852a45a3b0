package org.hawser.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Hosts in namespaces, as the tests' test-networks.sh makes them. They end with this JVM. */
final class TestBed {
  private static final String SCRIPT =
      "system-tests/src/test/resources/org/hawser/system/cluster/test-networks.sh";

  private final List<String> layout;
  private final Path folder = Path.of("/tmp", "bench-hosts-" + UUID.randomUUID());
  private final List<Process> started = new ArrayList<>();

  /** Such as {@code "clusters", "100mbit"} or {@code "rails", "300mbit", "100mbit"}. */
  TestBed(String... layout) {
    this.layout = List.of(layout);
  }

  /** {@code hawser run} on a host, with a launch agent that reaches the others. */
  Launch run(String label, String host, List<String> arguments) {
    String script = folder + "/test-hosts.sh";
    List<String> command = new ArrayList<>(List.of("bash", script, "" + folder, "enter", host));
    command.addAll(List.of("./hawser", "run", "--launch-agent"));
    command.add("bash " + script + " " + folder + " exec");
    command.addAll(arguments);
    return Launch.printing(label, command).after(this::start);
  }

  private void start() throws IOException {
    if (started.isEmpty()) {
      List<String> command =
          new ArrayList<>(List.of("bash", SCRIPT, "" + Files.createDirectory(folder)));
      command.addAll(layout);
      started.add(
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start());
      if (!"up".equals(started.getFirst().inputReader().readLine())) {
        throw new IOException("this row needs root, iproute2 and nftables");
      }
    }
  }
}
