package org.hawser.internal.transport.ofi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FabricAbiTest {
  @Test
  void everyValueIsThatOfTheHeaders(@TempDir Path folder) throws Exception {
    assumeTrue(Files.exists(Path.of("/usr/include/rdma/fabric.h")), "needs libfabric-dev");
    StringBuilder source = new StringBuilder("#include <rdma/fi_cm.h>\n#include <rdma/fi_rma.h>\n");
    for (Field field : FabricAbi.class.getDeclaredFields()) {
      source.append(
          "_Static_assert(%s == %s, \"%s\");\n"
              .formatted(inC(field.getName()), field.get(null), field.getName()));
    }
    Path file = Files.writeString(folder.resolve("abi.c"), source);
    Process compiler =
        new ProcessBuilder("cc", "-fsyntax-only", file.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(compiler.getInputStream().readAllBytes(), UTF_8)).isEmpty();
    assertThat(compiler.waitFor()).isZero();
  }

  private static String inC(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (name.startsWith("SIZEOF_")) {
      return lower.replace("sizeof_", "sizeof(struct ") + ")";
    }
    return name.contains("__") ? "offsetof(struct " + lower.replace("__", ", ") + ")" : name;
  }
}
