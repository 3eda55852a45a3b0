package org.hawser.internal.launcher.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hawser.internal.launcher.group.Escalation;
import org.hawser.internal.launcher.host.Station;
import org.hawser.internal.launcher.placement.Machine;
import org.hawser.internal.launcher.program.Installation;
import org.hawser.internal.launcher.remote.Trunks;
import org.hawser.internal.launcher.stdio.GroupStreams;
import org.hawser.internal.launcher.stdio.StreamOptions;

/** What a runtime's groups share. Thread-safe. */
public final class Runner implements Closeable {
  final Station station;
  final Trunks trunks;
  final Slots slots;

  private final Set<Group> unended = new LinkedHashSet<>();
  private boolean isClosed;

  public Runner(Installation installation, List<Machine> machines, boolean oversubscribes)
      throws IOException {
    station = new Station(installation);
    trunks = new Trunks(installation);
    slots = new Slots(machines, oversubscribes);
  }

  public Installation installation() {
    return station.installation();
  }

  public int freeSlots() {
    return slots.free();
  }

  /** The caller must go on to {@link Group#start} or {@link Group#refuse} it. */
  public synchronized Group newGroup(StreamOptions options) {
    if (isClosed) {
      throw new IllegalStateException("the runtime is closed");
    }
    String id = Long.toHexString(station.randomLong() | Long.MIN_VALUE);
    Group group = new Group(id, this, new GroupStreams(options, station.temporary()));
    unended.add(group);
    return group;
  }

  synchronized void forget(Group group) {
    unended.remove(group);
  }

  @Override
  public void close() throws IOException {
    List<Group> groups;
    synchronized (this) {
      isClosed = true;
      groups = new ArrayList<>(unended);
    }
    // The last first, so that none that waits starts on the slots of one that was stopped.
    groups.reversed().forEach(group -> group.stop(Escalation.PROMPT));
    groups.forEach(Group::awaitUninterruptibly);
    trunks.close();
    station.close();
  }
}
