package org.hawser.internal.datatype;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;

/** A constant as a C compiler for one machine lays it out. */
record TrueBytes(String machine, BasicType basic, String constant, String hex) {
  static final List<TrueBytes> ALL = read();

  byte[] bytes() {
    return HexFormat.of().parseHex(hex);
  }

  TrueBytes on(String other) {
    return ALL.stream()
        .filter(
            row -> row.machine.equals(other) && row.basic == basic && row.constant.equals(constant))
        .findAny()
        .orElseThrow();
  }

  private static List<TrueBytes> read() {
    try (InputStream table = TrueBytes.class.getResourceAsStream("true-bytes.csv")) {
      return new String(table.readAllBytes(), UTF_8)
          .lines()
          .skip(1)
          .map(line -> line.split(",", -1))
          .map(cells -> new TrueBytes(cells[0], BasicType.valueOf(cells[1]), cells[2], cells[3]))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
