package org.hawser.internal.runtime;

/** Keeps text from being read as anything else by a shell. */
public final class ShellText {
  private ShellText() {}

  public static String quoted(Object word) {
    return "'" + word.toString().replace("'", "'\\''") + "'";
  }
}
