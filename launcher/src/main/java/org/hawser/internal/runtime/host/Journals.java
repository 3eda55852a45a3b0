package org.hawser.internal.runtime.host;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.replication.journal.JournalMemory;
import org.hawser.internal.runtime.checkpoint.HostsShare;
import org.hawser.internal.runtime.host.JournalUpdate.Open;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.program.LibraryChoice;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.program.TwinLibrary;
import org.jspecify.annotations.Nullable;

/** The journals of a job's replicas on this host, which lie in one file of shared memory. */
final class Journals implements Closeable {
  /** Journals have no bell for this side, so it looks every 16th of the time since one moved. */
  private static final long IDLE_NANOS_PER_MILLI = 16_000_000;

  private static final long LONGEST_PAUSE_MILLIS = 8;

  private record Place(long offset, LauncherJournalCarrier carrier) {}

  /** What is made for the first journal. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  private record Store(
      List<Path> paths, FileChannel channel, Arena arena, Path library, byte[] secret) {}

  private final HostServices services;
  private final JobFiles files;
  private final JobShape shape;
  private final Collection<Program> programs;
  private final @Nullable String jobSecret;
  private final Map<Integer, Place> places = new ConcurrentHashMap<>();

  /** By process, the place of the incarnation before last, in which nothing writes any more. */
  private final Map<Integer, Long> spareOffsets = new HashMap<>();

  private final @Nullable HostsShare checkpoints;
  private @Nullable Store store;
  private @Nullable IOException failure;
  private long storeBytes;
  private long movedNanos;
  private long leaseEndNanos;

  /** {@code jobSecret} is in hexadecimal. Only a job on one host may lack it. */
  Journals(
      HostServices services,
      JobFiles files,
      JobShape shape,
      Collection<Program> programs,
      @Nullable String jobSecret,
      @Nullable HostsShare checkpoints) {
    this.checkpoints = checkpoints;
    this.programs = programs;
    this.services = services;
    this.files = files;
    this.shape = shape;
    this.jobSecret = jobSecret;
  }

  void accept(int process, JournalUpdate update) {
    movedNanos = System.nanoTime();
    Place place = places.get(process);
    if (update instanceof Open settings) {
      try {
        open(process, settings);
      } catch (IOException e) {
        failure = e; // The start of the process reports it.
      }
    } else if (place != null) {
      place.carrier().accept(update);
    }
  }

  @SuppressWarnings("MustBeClosedChecker") // The store is closed with this.
  private void open(int process, Open settings) throws IOException {
    Place earlier = places.remove(process);
    Long spare = earlier == null ? null : spareOffsets.put(process, earlier.offset());
    if (store == null) {
      Path library = TwinLibrary.of(services.installation());
      // Each program that a replica starts opens it anew, so a name must last as long as the job.
      boolean keepsName = programs.stream().distinct().anyMatch(LibraryChoice::mayBeWrapper);
      List<Path> paths = files.createMemory("journals", keepsName);
      store =
          new Store(
              paths,
              FileChannel.open(paths.getLast(), READ, WRITE),
              Arena.ofShared(),
              library,
              secret());
    }
    long offset = spare == null ? storeBytes : spare;
    storeBytes = Math.max(storeBytes, offset + JournalMemory.BYTES);
    // Written first, since to touch a page that a full file system cannot give kills the process.
    ByteBuffer zeros = ByteBuffer.allocate(1 << 16);
    try {
      for (long at = offset; at < offset + JournalMemory.BYTES; ) {
        at += store.channel().write(zeros.clear(), at);
      }
    } catch (IOException e) {
      throw new IOException("no shared memory is left for a replica: " + e.getMessage(), e);
    }
    JournalMemory memory =
        new JournalMemory(
            store
                .channel()
                .map(FileChannel.MapMode.READ_WRITE, offset, JournalMemory.BYTES, store.arena())
                .asByteBuffer());
    ByteBuffer secret = ByteBuffer.wrap(store.secret().clone());
    secret.putInt(0, ~secret.getInt(0) ^ shape.rankOf(process));
    memory.setSecret(secret.array());
    memory.set(JournalMemory.PATIENCE_MILLIS, settings.patienceMillis());
    memory.set(JournalMemory.COMPARES_DATA, settings.comparesData() ? 1 : 0);
    memory.set(JournalMemory.HAS_REMOTE_TWIN, settings.hasRemoteTwin() ? 1 : 0);
    memory.set(JournalMemory.LEASE_END_NANOS, leaseEndNanos);
    memory.startAt(settings.head(), settings.tail());
    memory.setOwnFolders(services.installation().ownFolders());
    if (checkpoints != null) {
      memory.setCheckpointFolder(checkpoints.folder());
      memory.set(JournalMemory.UNDO_EPOCH, checkpoints.undoEpoch());
    }
    places.put(process, new Place(offset, new LauncherJournalCarrier(memory, settings.leads())));
  }

  private byte[] secret() {
    return jobSecret == null ? services.newSecret() : HexFormat.of().parseHex(jobSecret);
  }

  /** A JVM reads these when it needs to, and each host may keep them in another place. */
  private List<Path> installedFolders(Program program) {
    Installation here = services.installation();
    List<Path> folders =
        new ArrayList<>(List.of(here.jdk(), here.library(), here.cache(), files.directory()));
    for (Path entry : program.classPath()) {
      Path folder = program.directory().resolve(entry).normalize();
      if (Files.isDirectory(folder) && !program.directory().normalize().startsWith(folder)) {
        folders.add(folder);
      }
    }
    return folders;
  }

  /** Any thread may call it, once the journals are open. A copy has no {@code program}. */
  void equip(int process, @Nullable Program program, Map<String, String> environment)
      throws IOException {
    Place place = places.get(process);
    if (place != null && store != null) {
      if (program != null) {
        place.carrier().memory.setInstalled(installedFolders(program));
      }
      environment.put(
          JournalMemory.VARIABLE,
          place.offset() + ":" + store.paths().getLast() + ":" + store.paths().getFirst());
      environment.put(JournalMemory.LIBRARY_VARIABLE, store.library().toString());
      environment.merge("LD_PRELOAD", store.library().toString(), (old, own) -> own + ":" + old);
    } else if (failure != null) {
      throw failure;
    }
  }

  void lease(long endNanos) {
    leaseEndNanos = endNanos;
    for (Place place : places.values()) {
      place.carrier().memory.set(JournalMemory.LEASE_END_NANOS, endNanos);
    }
  }

  long millisToNextPoll() {
    for (Place place : places.values()) {
      if (!place.carrier().hasEnded() && place.carrier().isNeeded()) {
        long idleNanos = System.nanoTime() - movedNanos;
        return Math.clamp(idleNanos / IDLE_NANOS_PER_MILLI, 1, LONGEST_PAUSE_MILLIS);
      }
    }
    return Long.MAX_VALUE;
  }

  void poll(JobHost.Listener listener) {
    places.forEach((process, place) -> {
      LauncherJournalCarrier carrier = place.carrier();
      if (!carrier.hasEnded() && carrier.poll(update -> listener.onJournal(process, update))) {
        movedNanos = System.nanoTime();
      }
    });
  }

  /** Passes on the last records of a process that has ended. */
  void drain(int process, JobHost.Listener listener) {
    Place place = places.get(process);
    if (place != null) {
      place.carrier().memory.set(JournalMemory.HAS_ENDED, 1);
      place.carrier().poll(update -> listener.onJournal(process, update));
    }
  }

  @Override
  public void close() throws IOException {
    places.clear();
    if (store != null) {
      store.arena().close();
      store.channel().close();
    }
  }
}
