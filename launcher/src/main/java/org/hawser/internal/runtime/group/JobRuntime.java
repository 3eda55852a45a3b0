package org.hawser.internal.runtime.group;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.host.HostServices;
import org.hawser.internal.runtime.job.Escalation;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.remote.SharedLogins;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.spec.StreamSpec;
import org.hawser.internal.runtime.stdio.GroupStreams;
import org.hawser.internal.runtime.stdio.OutputFiles;
import org.hawser.internal.runtime.stdio.RankSinks;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.jspecify.annotations.Nullable;

/** What a runtime's groups share. Thread-safe. */
public final class JobRuntime implements Closeable {
  private static final Duration LAST_CHECKPOINT_PATIENCE = Duration.ofHours(1);

  public final RuntimeHosts hosts;

  final HostServices services;
  final SharedLogins logins;
  final Slots slots;

  private final Set<RunningGroup> unended = new LinkedHashSet<>();
  private boolean isClosed;

  public JobRuntime(RuntimeHosts hosts) throws IOException {
    Installation installation = Installation.find();
    this.hosts = hosts;
    services = new HostServices(installation);
    logins = new SharedLogins(installation);
    slots = new Slots(hosts.machines(), hosts.oversubscribes());
  }

  public int freeSlots() {
    return slots.free();
  }

  /**
   * Finds the programs, and joins the queue for slots. Whatever is wrong with the job ends its
   * group, and is not thrown.
   */
  public RunningGroup start(JobSpec spec) {
    return start(spec, null);
  }

  /** The same for a job that writes where its {@code parent} rank does. */
  RunningGroup start(JobSpec spec, @Nullable RankSinks parent) {
    RunningGroup group = newGroup(spec.streams(), parent);
    try {
      PreparedGroup prepared = PreparedGroup.of(spec, services.installation());
      String passedOver = spec.passedOverNotice(prepared.mpi().protocol() == PmiProtocol.PMIX);
      if (passedOver != null) {
        group.streams.notice(passedOver);
      }
      OutputFiles.prepare(spec.streams());
      if (spec.debug() != null) {
        group.streams.notice(spec.debug().notice());
      }
      group.start(prepared);
    } catch (UsageException | IOException | RuntimeException | Error e) {
      group.refuse(Outcome.of(e));
    }
    return group;
  }

  /** Returns a group that has failed, for a job that could not even be described. */
  public RunningGroup refuse(StreamSpec streams, UsageException cause) {
    RunningGroup group = newGroup(streams, null);
    group.refuse(Outcome.of(cause));
    return group;
  }

  private synchronized RunningGroup newGroup(StreamSpec options, @Nullable RankSinks parent) {
    if (isClosed) {
      throw new IllegalStateException("the runtime is closed");
    }
    String id = Long.toHexString(services.randomLong() | Long.MIN_VALUE);
    RunningGroup group =
        new RunningGroup(id, this, new GroupStreams(options, services.temporary(), parent));
    unended.add(group);
    return group;
  }

  synchronized void forget(RunningGroup group) {
    unended.remove(group);
  }

  /** For a runtime that is given the signals of its process. */
  public void watchSignals() {
    services.witness().start();
  }

  /** Passes a signal that this process has been sent on to the jobs that run. */
  public void passOn(String signal) {
    List<RunningGroup> groups;
    synchronized (this) {
      groups = new ArrayList<>(unended);
    }
    groups.forEach(group -> group.passOn(signal));
  }

  /** Takes no more groups, and starts to end all. Returns the longest time that one gets. */
  public Duration stopAll(boolean givesGrace, boolean isForSigterm) {
    Duration longest = Duration.ZERO;
    for (RunningGroup group : closeQueue()) {
      Escalation way = givesGrace ? group.grace() : Escalation.AT_ONCE;
      Duration patience =
          givesGrace && isForSigterm && group.expectSigterm()
              ? LAST_CHECKPOINT_PATIENCE
              : way.patience();
      longest = patience.compareTo(longest) > 0 ? patience : longest;
      group.stop(way);
    }
    return longest;
  }

  /** The last first, so that none that waits starts on the slots of one that was stopped. */
  private synchronized List<RunningGroup> closeQueue() {
    isClosed = true;
    return new ArrayList<>(unended).reversed();
  }

  @Override
  public void close() {
    List<RunningGroup> groups = closeQueue();
    groups.forEach(group -> group.stop(Escalation.PROMPT));
    groups.forEach(RunningGroup::awaitUninterruptibly);
    try {
      logins.close();
      services.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
