package org.hawser.internal.launcher.report;

import java.util.HexFormat;

/** Writes JSON's strings. */
final class Json {
  private Json() {}

  /** The result is ASCII, and is safe inside an HTML script too. */
  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        quoted.append('\\').append(c);
      } else if (c < ' ' || c > '~' || c == '<') {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
