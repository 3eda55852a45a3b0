package org.hawser.internal.runtime.pmi;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.recording.Events;
import org.hawser.internal.runtime.pmi.PmiEvent.Fence;
import org.hawser.internal.runtime.pmi.PmixMessage.JobRefused;
import org.hawser.internal.runtime.pmi.PmixMessage.JobRegistered;
import org.hawser.internal.runtime.pmi.PmixMessage.PmixUpcall;
import org.hawser.internal.runtime.pmi.PmixMessage.RegisterJob;
import org.hawser.internal.runtime.pmi.PmixMessage.UpcallAnswer;

/** One job's place in this host's PMIx server. */
public final class PmixJob implements PmiService {
  private static final long PATIENCE_SECONDS = 60;

  /** Open MPI's parts that make files in shared memory, and leave them when they are killed. */
  private static final List<String> SHARERS = List.of("btl_vader", "btl_sm", "osc_sm", "osc_rdma");

  private final PmixDaemon daemon;

  private final int[] ranks;
  private final Path memoryDirectory;
  private final Events events;
  private final String namespace;
  private final BlockingQueue<PmixMessage> replies = new ArrayBlockingQueue<>(1);
  private final List<Map<String, String>> variables = new ArrayList<>();

  /** The fences that wait, oldest first: at most one for each thread of a rank. */
  private final List<PmixUpcall> fences = new ArrayList<>();

  private PmixJob(
      PmixDaemon daemon, PmiJobLayout layout, int host, Path memoryDirectory, Events events) {
    this.daemon = daemon;

    this.ranks = layout.ranksAt(host);
    this.memoryDirectory = memoryDirectory;
    this.events = events;
    namespace = "hawser." + layout.name();
  }

  /** Both folders go with the job. */
  public static PmixJob register(
      PmixDaemon daemon,
      PmiJobLayout layout,
      int host,
      Path directory,
      Path memoryDirectory,
      Events events)
      throws IOException {
    PmixJob job = new PmixJob(daemon, layout, host, memoryDirectory, events);
    daemon.register(
        new RegisterJob(job.namespace, layout, host, directory.toString()), job::onMessage);
    try {
      job.awaitVariables();
      return job;
    } catch (IOException e) {
      job.close();
      throw e;
    }
  }

  private void awaitVariables() throws IOException {
    PmixMessage reply;
    try {
      reply = replies.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    if (!(reply instanceof JobRegistered registered)) {
      String cause =
          reply instanceof JobRefused refusal ? refusal.reason() : "libpmix does not answer";
      throw new IOException("cannot serve PMIx, which Open MPI needs: " + cause);
    }
    variables.addAll(registered.variables());
  }

  private void onMessage(PmixMessage message) {
    if (message instanceof PmixUpcall call) {
      onUpcall(call);
      return;
    }
    var _ = replies.offer(message);
    if (message instanceof JobRefused refusal) {
      events.post(ranks[0], new PmiEvent.Broken("lost its PMIx: " + refusal.reason()));
    }
  }

  /** A rank goes on only once its event is posted, so that none comes after its exit. */
  private void onUpcall(PmixUpcall call) {
    switch (call.event()) {
      case Fence fence -> {
        synchronized (fences) {
          fences.add(call);
        }
        events.post(ranks[0], fence);
      }
      case PmiEvent.Aborted _, PmiEvent.Broken _ -> events.post(call.rank(), call.event());
      default -> {
        events.post(call.rank(), call.event());
        daemon.send(new UpcallAnswer(namespace, call.ticket(), new byte[0]));
      }
    }
  }

  @Override
  public void release(Fence fence) {
    PmixUpcall oldest = null;
    synchronized (fences) {
      for (int i = 0; oldest == null && i < fences.size(); i++) {
        if (fences.get(i).event() instanceof Fence own
            && Arrays.equals(own.ranks(), fence.ranks())) {
          oldest = fences.remove(i);
        }
      }
    }
    if (oldest != null) {
      daemon.send(new UpcallAnswer(namespace, oldest.ticket(), fence.data()));
    }
  }

  @Override
  public void addVariables(int rank, Map<String, String> environment) {
    int index = Arrays.binarySearch(ranks, rank);
    environment.putAll(variables.get(index));
    environment.put("PMIX_MCA_gds", "hash");
    // Open MPI 4 takes itself for a job of one unless it knows its launcher, or is told not to ask.
    environment.put("OMPI_MCA_schizo", "ompi");
    environment.put("OMPI_MCA_ess", "pmi");

    for (String part : SHARERS) {
      environment.putIfAbsent(
          "OMPI_MCA_" + part + "_backing_directory", memoryDirectory.toString());
    }
    if (ranks.length > Runtime.getRuntime().availableProcessors()) {
      environment.putIfAbsent("OMPI_MCA_mpi_oversubscribe", "1"); // A waiting rank then yields.
    }
  }

  @Override
  public void close() {
    daemon.deregister(namespace);
  }
}
