package org.hawser.system;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Stands in for Maven where the scripts around it are tested. It hands out this build's jars, with
 * the help text of the sources that it is given. {@link InstallTest} has the real one build.
 */
final class QuickMaven {
  private QuickMaven() {}

  static void installIn(Path bin) throws Exception {
    Path jars = Files.createDirectories(bin.resolve("jars"));
    Launch.shell(
            """
            lib=$(./hawser classpath); lib=${lib%%/hawser.jar*}
            cd "$TO"; mkdir -p engine/target mpi/target capi/target launcher/target
            cp "$lib/hawser.jar" "$lib/hawser-mpj.jar" mpi/target
            mkdir mpi/target/annotations; cp "$lib/jspecify.jar" mpi/target/annotations
            for each in engine capi launcher; do cp "$lib/hawser-$each.jar" $each/target; done
            """)
        .environment("TO", jars)
        .in(Launch.CHECKOUT)
        .finish()
        .clean();
    Path maven = bin.resolve("mvn");
    Files.writeString(
        maven,
        """
        #!/bin/sh -e
        ls engine/src/main/java/org/hawser/internal/job/JobShape.java
        ! ls "$PWD/engine/src/main/java/Broken.java" || exit 1
        cp -R "${0%/*}/jars/." .
        "$JAVA_HOME/bin/jar" uf launcher/target/*.jar -C launcher/src/main/resources org
        """);
    Launch.command("chmod", "-R", "a+rx", bin).finish().clean();
  }
}
