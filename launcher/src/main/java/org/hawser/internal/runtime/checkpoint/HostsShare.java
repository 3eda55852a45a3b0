package org.hawser.internal.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each host of a job does about its checkpoints.
 *
 * @param token shows that a host sees the launcher's own folder
 * @param resumed the checkpoint from which the job goes on; 0 for its beginning
 * @param undoEpoch the one that begins with this run
 * @param lastChangeNanos as in {@link LastChange}
 */
public record HostsShare(
    Path folder, String token, int resumed, int undoEpoch, long lastChangeNanos) {
  /** Null if the rank starts from its beginning. */
  public @Nullable Path imageOf(int rank) {
    return resumed == 0
        ? null
        : CheckpointFolder.of(folder, resumed).resolve(Checkpoint.nameOf(rank) + ".image");
  }

  /** Throws, in words for the user, unless these ranks can run here. It changes nothing. */
  public void check(Set<Integer> ranks, Path restorer) throws IOException {
    Path alive = folder.resolve(CheckpointFolder.ALIVE);
    if (!Files.isReadable(alive) || !Files.readString(alive).equals(token)) {
      throw new IOException("every host must share the folder of --checkpoint, " + folder);
    }
    try {
      List<Path> epochs = CheckpointFolder.epochsFrom(folder, resumed);
      KeptChanges own = new KeptChanges(epochs, KeptChanges.ownSite());
      own.check(lastChangeNanos);
      Set<Path> changed = new HashSet<>(own.paths());
      changed.addAll(new KeptChanges(epochs, KeptChanges.SHARED).paths());
      for (int rank : resumed == 0 ? Set.<Integer>of() : ranks) {
        checkImage(rank, restorer);
        Path list =
            CheckpointFolder.of(folder, resumed).resolve(Checkpoint.nameOf(rank) + FileList.OPEN);
        FileList.check(list, changed::contains, true);
      }
    } catch (IOException e) {
      throw CheckpointFolder.cannotResume(folder, e);
    }
  }

  private void checkImage(int rank, Path restorer) throws IOException {
    Process check =
        new ProcessBuilder(restorer.toString(), String.valueOf(imageOf(rank)))
            .redirectErrorStream(true)
            .start();
    String said = new String(check.getInputStream().readAllBytes(), UTF_8).strip();
    if (check.onExit().join().exitValue() != 0) {
      throw new IOException(
          said.isEmpty() ? "the image " + imageOf(rank) + " cannot be read" : said);
    }
  }

  /** Once every host has checked: puts back the files on this host's own disks. */
  public void putBack() throws IOException {
    List<Path> epochs = CheckpointFolder.epochsFrom(folder, resumed);
    new KeptChanges(epochs.subList(0, epochs.size() - 1), KeptChanges.ownSite()).putBack();
  }
}
