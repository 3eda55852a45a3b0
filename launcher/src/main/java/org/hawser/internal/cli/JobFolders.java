package org.hawser.internal.cli;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.hawser.internal.runtime.host.HostServices;

/** Finds the private folders of the jobs that this user has on this machine. */
final class JobFolders {
  private JobFolders() {}

  /** Another user could name a folder alike. */
  static Set<Path> own() throws IOException {
    Path probe = Files.createTempFile(HostServices.temporaryFolder(), "status", "");
    UserPrincipal user = Files.getOwner(probe);
    Files.delete(probe);
    Set<Path> folders = new TreeSet<>();
    for (Path temporary : List.of(HostServices.temporaryFolder(), Path.of("/tmp"))) {
      try (DirectoryStream<Path> all =
          Files.newDirectoryStream(temporary.toRealPath(), "hawser-*")) {
        for (Path folder : all) {
          if (isOwnedBy(user, folder)) {
            folders.add(folder);
          }
        }
      }
    }
    return folders;
  }

  private static boolean isOwnedBy(UserPrincipal user, Path folder) {
    try {
      return user.equals(Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS));
    } catch (IOException gone) {
      return false;
    }
  }
}
