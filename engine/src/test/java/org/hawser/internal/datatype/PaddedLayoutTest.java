package org.hawser.internal.datatype;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaddedLayoutTest {
  /** {@code item} has a character for each packed byte: 1 for data, and 0 for padding. */
  @ParameterizedTest
  @CsvSource({
    "x86_64, LONG_DOUBLE, 1111111111000000",
    "x86_64, LONG_DOUBLE_INT, 11111111110000001111",
    "i686, LONG_DOUBLE_COMPLEX, 111111111100111111111100",
    "aarch64, LONG_DOUBLE, 1111111111111111"
  })
  void everyRangeIsPackedWithZerosForPadding(String machine, BasicType kind, String item) {
    Layout layout = Representation.parse(machine).type(kind).layout();
    byte[] memory = new byte[128];
    Arrays.fill(memory, (byte) '1');
    String whole = item.repeat(3).replace('0', '\0');
    for (int start = 0; start < whole.length(); start++) {
      for (int end = start; end <= whole.length(); end++) {
        byte[] packed = new byte[end - start + 2];
        Arrays.fill(packed, (byte) '-');
        layout.pack(memory, 0, start, packed, 1, end - start);
        assertThat(packed).asString().isEqualTo("-" + whole.substring(start, end) + "-");
      }
    }
  }
}
