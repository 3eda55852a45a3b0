package org.hawser.system;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Somebody with an empty home. Their Maven repository has this build's plugins and libraries, to
 * spare the downloads, but nothing of Hawser, and what they install of it stays in their home.
 */
record Newcomer(Path home, boolean isNobody) {
  private static final int NOBODY = 65534;
  private static final Path DOWNLOADS = Path.of(System.getProperty("maven.downloads"));

  static Newcomer sameUser(Path home) throws IOException {
    Newcomer user = new Newcomer(home, false);
    linkAllBut("org", DOWNLOADS, user.repository());
    linkAllBut("hawser", DOWNLOADS.resolve("org"), user.repository().resolve("org"));
    return user;
  }

  static Newcomer withoutRoot(Path home) throws Exception {
    if (new UnixSystem().getUid() != 0) {
      return sameUser(home);
    }
    Launch.assumePrivateMounts();
    Newcomer user = new Newcomer(home, true);
    Files.createDirectories(user.repository());
    Launch.command("chown", "-R", NOBODY, home).finish().clean();
    return user;
  }

  Path repository() {
    return home.resolve(".m2/repository");
  }

  /** Lines for a shell that starts at home, with {@code ~/bin} on its path, and stops on errors. */
  Launch shell(String lines) throws IOException {
    Launch launch = Launch.command();
    if (isNobody) {
      // Root's home is closed, so the downloads are mounted, for their group to read.
      launch
          .inPrivateMounts("mount --bind -o ro \"$DOWNLOADS\" \"$HOME/.m2/repository\"")
          .environment("DOWNLOADS", DOWNLOADS)
          .with("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY)
          .with("--groups=" + Files.getAttribute(DOWNLOADS, "unix:gid"), "env", "TMPDIR=" + home);
    }
    String maven = System.getProperty("maven.home");
    return launch
        .with("sh", "-ec", lines)
        .in(home)
        .environment("HOME", home)
        .environment("XDG_CACHE_HOME", home.resolve(".cache"))
        .environment("JAVA_HOME", System.getProperty("java.home"))
        .environment("PATH", home + "/bin:" + System.getenv("PATH") + ":" + maven + "/bin")
        .environment("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -Dmaven.repo.local=" + repository());
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(from)) {
      for (Path entry : entries) {
        if (!entry.endsWith(name)) {
          Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
        }
      }
    }
  }
}
