package org.hawser.internal.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cache.Cache;
import org.hawser.internal.runtime.program.Installation;

/**
 * The folder of {@code --checkpoint}, held by one launcher at a time. {@code docs/checkpoints.md}
 * lists what is in it. Its methods may wait for the disk, and any thread may call them.
 */
public final class CheckpointFolder implements Closeable {
  static final String RUN = "run";
  static final String ALIVE = "alive";
  static final String ACTIVITY = "activity";
  static final String DRAFT = ".draft";

  private static final String LOCK = "lock";
  private static final String JARS = "hawser";
  private static final String INPUT = "input";
  private static final String CHECKPOINT = "checkpoint-";
  private static final String CHANGES = "changes-";
  private static final String WHOLE = "whole";

  /** In {@link #ACTIVITY}, while the launcher itself changes the program's files. */
  private static final String PUTTING_BACK = "putting-back";

  private static final String OWN_NAMES =
      "(run|hawser|checkpoint-\\d+)(\\.draft)?|alive|activity|lock|input|changes-\\d+|\\.nfs.*";

  /** As in {@code undo.c}. */
  private static final int MAX_PATH_BYTES = 512;

  private static final Duration HEARTBEAT = Duration.ofSeconds(1);
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(5);

  /** To close a file gives up the locks that the whole process has on it. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;
  private final String token = UUID.randomUUID().toString();
  private final ScheduledExecutorService heart =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("checkpoints").factory());
  private volatile Checkpoint latest = Checkpoint.BEGINNING;
  private volatile boolean isRestorable = true;
  private volatile int lastEpoch = -1;
  private String title = "";
  private long lastChangeNanos;

  private CheckpointFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /**
   * Goes on with the run that the folder holds, or else begins one.
   *
   * @param mustResume whether only the options of {@code now} mean anything
   */
  public static CheckpointFolder open(
      Path given,
      RunDescription now,
      boolean mustResume,
      Installation installation,
      Consumer<String> notices)
      throws IOException, UsageException, InterruptedException {
    Path path = claim(given);
    CheckpointFolder folder;
    try {
      folder =
          new CheckpointFolder(
              path,
              FileChannel.open(
                  path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
    } catch (IOException e) {
      HELD.remove(path);
      throw e;
    }
    try {
      folder.lock();
      folder.takeUp(now, mustResume, installation, notices);
      return folder;
    } catch (IOException | UsageException | InterruptedException | RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  private static Path claim(Path given) throws IOException, UsageException {
    Path path;
    try {
      path = Files.createDirectories(given).toRealPath();
    } catch (IOException e) {
      throw new UsageException("--checkpoint: cannot make a directory " + given, e);
    }
    for (String name : namesIn(path)) {
      if (!name.matches(OWN_NAMES)) {
        throw new UsageException(
            "--checkpoint needs a directory of its own, but " + given + " holds " + name);
      }
    }
    if (path.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
      throw new UsageException("--checkpoint: the path has more than " + MAX_PATH_BYTES + " bytes");
    } else if (namesIn(path).isEmpty()) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }
    checkOwner(path);
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    if (!HELD.add(path)) {
      throw inUse(path);
    }
    return path;
  }

  /** Whoever could write an image could run code as the user who resumes it. */
  static void checkOwner(Path folder) throws IOException {
    if (!Files.getOwner(folder).equals(Files.getOwner(Path.of("/proc/self")))
        || Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_WRITE)) {
      throw new IOException(folder + " is not yours alone, so its checkpoints cannot be trusted");
    }
  }

  private static UsageException inUse(Path path) {
    return new UsageException("another job is keeping its checkpoints in " + path);
  }

  private void lock() throws UsageException, InterruptedException {
    long startNanos = System.nanoTime();
    try {
      while (lock.tryLock() == null) {
        if (System.nanoTime() - startNanos > LOCK_PATIENCE.toNanos()) {
          throw inUse(path);
        }
        Thread.sleep(50);
      }
    } catch (IOException e) {
      // This file system has no locks, and the heartbeat must do.
    }
  }

  private void takeUp(
      RunDescription now, boolean mustResume, Installation installation, Consumer<String> notices)
      throws IOException, UsageException, InterruptedException {
    RunDescription before = RunDescription.in(path);
    int newest = numbersOf(path, CHECKPOINT).stream().reduce(0, Math::max);
    if (before != null) {
      outwait(before, notices);
    }
    boolean isSame =
        before != null
            && (mustResume
                || (before.command().equals(now.command())
                    && before.classes().equals(now.classes())));
    if (mustResume && (before == null || newest == 0)) {
      throw new UsageException(path + " holds no checkpoint");
    } else if (before != null && newest > 0 && !isSame) {
      throw new UsageException(
          "%s holds a checkpoint of %s%s. Go on from it with hawser resume, or remove the directory to start anew"
              .formatted(
                  path,
                  before.command().equals(now.command()) ? "another version of " : "another job, ",
                  before.title()));
    } else if (before != null && newest > 0 && !before.build().equals(now.build())) {
      throw new UsageException(
          path + " was written by another version of Hawser; go on from it with hawser resume");
    }
    if (before != null
        && isSame
        && before.build().equals(now.build())
        && (newest > 0 || isWholeFrom(0))) {
      goOn(before, newest);
      before.goingOnAs(now).writeTo(path);
      title = before.title();
    } else {
      begin(now, installation);
      title = now.title();
    }
    Files.writeString(path.resolve(ALIVE), token);
    var _ =
        heart.scheduleWithFixedDelay(
            this::beat, HEARTBEAT.toMillis(), HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** The processes of a launcher that has vanished may still be writing, on other hosts. */
  private void outwait(RunDescription before, Consumer<String> notices)
      throws IOException, UsageException, InterruptedException {
    Path alive = path.resolve(ALIVE);
    if (before.lingerMillis() == 0
        || !Files.exists(alive)
        || Files.exists(path.resolve(ACTIVITY).resolve(LastChange.ENDED))) {
      return;
    }
    FileTime seen = Files.getLastModifiedTime(alive);
    long wholeMillis = before.lingerMillis() + 2 * HEARTBEAT.toMillis();
    long millis = Math.min(wholeMillis, seen.toMillis() + wholeMillis - System.currentTimeMillis());
    if (millis > 0) {
      notices.accept(
          "waiting "
              + Math.ceilDiv(millis, 1000)
              + " s, until no process of the last run can be left");
      Thread.sleep(millis);
      if (!Files.getLastModifiedTime(alive).equals(seen)) {
        throw inUse(path);
      }
    }
  }

  private void begin(RunDescription now, Installation installation) throws IOException {
    clear();
    Files.createDirectory(path.resolve(ACTIVITY));
    Path jars = Files.createDirectory(path.resolve(JARS));
    try (DirectoryStream<Path> all = Files.newDirectoryStream(installation.library(), "*.jar")) {
      for (Path jar : all) {
        SealedFile.sync(Files.copy(jar, jars.resolve(jar.getFileName())));
      }
    }
    now.writeTo(path);
  }

  private void goOn(RunDescription before, int number) throws IOException {
    try {
      latest = number == 0 ? Checkpoint.BEGINNING : Checkpoint.read(of(path, number));
      if (!isWholeFrom(number)) {
        throw new IOException(
            "the program has since changed files whose old contents could not be kept");
      }
      lastChangeNanos = LastChange.nanosIn(path, before.lingerMillis());
      lastEpoch = numbersOf(path, CHANGES).getLast();
      KeptChanges changes = changes();
      changes.check(lastChangeNanos);
      if (number > 0) {
        FileList.check(
            of(path, number).resolve(FileList.WRITTEN), changes.paths()::contains, false);
      }
    } catch (IOException e) {
      throw cannotResume(path, e);
    }
  }

  static IOException cannotResume(Path folder, IOException cause) {
    String why =
        cause instanceof NoSuchFileException missing
            ? missing.getFile() + " is missing"
            : cause.getMessage();
    return new IOException(
        "cannot resume from " + folder + ": " + why + ". No file has been touched", cause);
  }

  private KeptChanges changes() throws IOException {
    return new KeptChanges(epochsFrom(path, latest.number()), KeptChanges.SHARED);
  }

  private boolean isWholeFrom(int number) {
    List<Path> epochs = epochsFrom(path, number);
    return epochs.contains(path.resolve(CHANGES + number))
        && epochs.stream().allMatch(epoch -> Files.exists(epoch.resolve(WHOLE)));
  }

  private void beat() {
    var _ = path.resolve(ALIVE).toFile().setLastModified(System.currentTimeMillis());
    synchronized (this) {
      isRestorable = lastEpoch < 0 || isWholeFrom(latest.number());
    }
  }

  public Path path() {
    return path;
  }

  /** The jars of the build that has made the checkpoints in that folder. */
  public static Path jarsIn(Path folder) {
    return folder.resolve(JARS);
  }

  /** Whether that folder has one to go on from. */
  public static boolean holdsCheckpoint(Path folder) {
    return !numbersOf(folder, CHECKPOINT).isEmpty();
  }

  public Path input() {
    return path.resolve(INPUT);
  }

  /** Of the program that was first started. */
  public String title() {
    return title;
  }

  public Checkpoint latest() {
    return latest;
  }

  /** Whether the files could be put back to {@link #latest} a moment ago. */
  public boolean isRestorable() {
    return isRestorable;
  }

  /** After the job's processes have ended, the same for certain. */
  public boolean prepareRollback() {
    beat();
    lastChangeNanos = Long.MAX_VALUE;
    return isRestorable;
  }

  /** Before the hosts are set up for a run. */
  public HostsShare beginRun() throws IOException {
    return new HostsShare(path, token, latest.number(), beginEpoch(), lastChangeNanos);
  }

  /** Once every host has checked its share. */
  public void putBack() throws IOException {
    Path activity = Files.createDirectories(path.resolve(ACTIVITY));
    Files.write(activity.resolve(PUTTING_BACK), new byte[0]);
    namesIn(activity).stream()
        .filter(name -> !name.equals(PUTTING_BACK))
        .forEach(name -> Cache.delete(activity.resolve(name)));
    changes().putBack();
  }

  /** Every host has put back its share. */
  public void onStarted() {
    Cache.delete(path.resolve(ACTIVITY).resolve(PUTTING_BACK));
  }

  private synchronized int beginEpoch() throws IOException {
    int number = lastEpoch + 1;
    Path epoch = path.resolve(CHANGES + number);
    Path draft = path.resolve(CHECKPOINT + number + DRAFT);
    Cache.delete(draft);
    try {
      Files.createDirectories(draft.resolve(KeptChanges.SHARED));
      Files.write(draft.resolve(WHOLE), new byte[0]);
      SealedFile.publish(draft, epoch);
    } finally {
      Cache.delete(draft);
    }
    lastEpoch = number;
    return number;
  }

  /** Returns the number of the next checkpoint, which is that of its epoch. */
  public int prepare() throws IOException {
    int number = beginEpoch();
    Files.createDirectory(path.resolve(draftOf(number)));
    return number;
  }

  /** Relative to the folder. */
  public static String draftOf(int number) {
    return CHECKPOINT + number + DRAFT;
  }

  public long bytesInDraft(int number) {
    File[] files = path.resolve(draftOf(number)).toFile().listFiles();
    return files == null ? 0 : Arrays.stream(files).mapToLong(File::length).sum();
  }

  /** Its epoch goes too, unless it {@code hasBegun}. */
  public synchronized void discard(int number, boolean hasBegun) {
    Cache.delete(path.resolve(draftOf(number)));
    if (!hasBegun && number == lastEpoch) {
      Cache.delete(path.resolve(CHANGES + lastEpoch--));
    }
  }

  /** Once all its images are on disk. The one before goes only when this one is safe. */
  public void commit(Checkpoint next) throws IOException {
    Path draft = path.resolve(draftOf(next.number()));
    SealedFile.sync(Files.writeString(draft.resolve(FileList.WRITTEN), syncWritten(next.number())));
    next.writeTo(draft);
    if (!isWholeFrom(next.number())) {
      throw new IOException("there was no room to keep what the program has since overwritten");
    }
    SealedFile.publish(draft, of(path, next.number()));
    synchronized (this) {
      latest = next;
      isRestorable = true;
    }
    for (String name : namesIn(path)) {
      if (name.matches("(checkpoint|changes)-\\d+.*")
          && Integer.parseInt(name.replaceAll("\\D", "")) < next.number()) {
        remove(name);
      }
    }
  }

  /** Lists what the program wrote before the cut, and sees that a power cut cannot take it back. */
  private String syncWritten(int number) throws IOException {
    List<Path> epochs = epochsFrom(path, 0);
    int place = Math.max(0, epochs.indexOf(path.resolve(CHANGES + number)));
    Map<Path, String> lines = new TreeMap<>();
    for (Path file : new KeptChanges(epochs.subList(0, place), KeptChanges.SHARED).paths()) {
      try {
        if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
          SealedFile.sync(file);
          lines.put(
              file, FileList.lineOf(file, Files.readAttributes(file, BasicFileAttributes.class)));
        }
      } catch (NoSuchFileException | AccessDeniedException e) {
        // The program goes on meanwhile.
      }
    }
    lines.keySet().removeAll(new KeptChanges(epochsFrom(path, number), KeptChanges.SHARED).paths());
    return String.join("", lines.values());
  }

  /** Every process of the job is known to have ended, and it may be resumed. */
  public void markEnded() {
    try {
      Files.write(path.resolve(ACTIVITY).resolve(LastChange.ENDED), new byte[0]);
    } catch (IOException e) {
      // The next launcher then reckons with less certain times.
    }
  }

  /** The job is not to be resumed. */
  public synchronized void clear() {
    Cache.delete(path.resolve(RUN));
    namesIn(path).stream()
        .filter(name -> !name.equals(LOCK) && name.matches(OWN_NAMES))
        .forEach(this::remove);
    latest = Checkpoint.BEGINNING;
    lastEpoch = -1;
  }

  /** A checkpoint must not be seen in part. */
  private void remove(String name) {
    Path draft = path.resolve(name + DRAFT);
    boolean isMoved =
        name.matches("checkpoint-\\d+") && path.resolve(name).toFile().renameTo(draft.toFile());
    Cache.delete(isMoved ? draft : path.resolve(name));
  }

  static Path of(Path folder, int number) {
    return folder.resolve(CHECKPOINT + number);
  }

  static List<Path> epochsFrom(Path folder, int first) {
    return numbersOf(folder, CHANGES).stream()
        .filter(number -> number >= first)
        .map(number -> folder.resolve(CHANGES + number))
        .toList();
  }

  private static List<Integer> numbersOf(Path folder, String start) {
    return namesIn(folder).stream()
        .filter(name -> name.matches(start + "\\d{1,9}"))
        .map(name -> Integer.valueOf(name.substring(start.length())))
        .sorted()
        .toList();
  }

  private static List<String> namesIn(Path folder) {
    return List.of(requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  @Override
  public void close() throws IOException {
    heart.shutdownNow();
    try {
      lock.close();
    } finally {
      HELD.remove(path);
    }
  }
}
