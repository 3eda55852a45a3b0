package org.hawser.internal.runtime.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hawser.internal.transport.shm.HostSettings;

/** The shared memory of a job's rings on this host, which is new for each view. */
final class ViewMemory {
  private final JobFiles files;
  private final boolean keepsName;
  private final HostSettings settings;
  private int view;
  private boolean isNameless;
  private List<Path> paths;

  /** See {@link JobFiles#createMemory} for {@code keepsName}. */
  ViewMemory(JobFiles files, boolean keepsName, HostSettings settings) throws IOException {
    this.files = files;
    this.keepsName = keepsName;
    this.settings = settings;
    paths = create();
  }

  private List<Path> create() throws IOException {
    List<Path> made = files.createMemory(purpose(), keepsName);
    settings.write(made.getLast().toString());
    return made;
  }

  private String purpose() {
    return view == 0 ? "memory" : view + ".memory";
  }

  /** As in {@link ControlMessage.Welcome}. */
  String paths() {
    return String.join("\n", paths.stream().map(Path::toString).toList());
  }

  void enter(int nextView) throws IOException {
    if (nextView != view) {
      files.dropMemory(purpose());
      view = nextView;
      paths = create();
    }
  }

  /** Every process has opened that of the first view. */
  void dropFirstName() throws IOException {
    if (view == 0 && paths.size() > 1 && !isNameless) {
      isNameless = true;
      Files.deleteIfExists(paths.getFirst());
    }
  }
}
