package org.hawser.internal.launcher.report;

import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Writes JSON. */
final class Json {
  private Json() {}

  /** An object. Its values are strings, numbers, booleans, lists and other objects. */
  static final class Fields {
    private final StringJoiner members = new StringJoiner(",", "{", "}");

    Fields put(String name, Object value) {
      members.add("\"" + name + "\":" + of(value));
      return this;
    }

    @Override
    public String toString() {
      return members.toString();
    }
  }

  private static String of(Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(Json::of).collect(Collectors.joining(",", "[", "]"));
    }
    return value instanceof String text ? quote(text) : value.toString();
  }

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
