package org.hawser.internal.launcher.group;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hawser.internal.control.ControlMessage;
import org.hawser.internal.launcher.host.Host;
import org.hawser.internal.launcher.host.JournalNews;
import org.hawser.internal.launcher.pmi.PmiEvent;
import org.hawser.internal.launcher.pmi.Protocol;
import org.hawser.internal.launcher.pmi.Roster;
import org.hawser.internal.launcher.stdio.OutputEnd;

/** Records what a supervisor does, and tells it what a test has set. */
final class Surroundings implements Host, Supervisor.Output {
  /** A supervisor of Hawser's own ranks looks at no more of it. */
  static final Roster ROSTER =
      new Roster("", 0, Protocol.HAWSER, false, List.of(), new int[0], new int[0], 0, new int[0]);

  final Set<Integer> killed = new HashSet<>();
  final Set<Integer> stopped = new HashSet<>();
  final Set<Integer> onSilentHosts = new HashSet<>();
  final List<ControlMessage> sent = new ArrayList<>();
  final List<Map.Entry<Integer, JournalNews>> passed = new ArrayList<>();
  final List<String> notices = new ArrayList<>();

  @Override
  public String sharedMemory(int process) {
    return "memory";
  }

  @Override
  public void send(int process, ControlMessage message) {
    sent.add(message);
  }

  @Override
  public void pass(int process, JournalNews news) {
    passed.add(Map.entry(process, news));
  }

  @Override
  public void kill(int process) {
    killed.add(process);
  }

  @Override
  public void signal(int process, String signal) {}

  @Override
  public void release(int process, PmiEvent.Fence fence) {}

  @Override
  public boolean isStopped(int process) {
    return stopped.contains(process);
  }

  @Override
  public boolean isAnswering(int process) {
    return !onSilentHosts.contains(process);
  }

  @Override
  public void notice(String text) {
    notices.add(text);
  }

  @Override
  public void end(int process, OutputEnd how) {}
}
