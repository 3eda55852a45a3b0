package org.hawser.internal.launcher.stdio;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The launcher's own standard streams. */
final class Console {
  private static final Path OUTPUT = Path.of("/dev/stdout");
  private static final Path ERROR = Path.of("/dev/stderr");
  private static final int FILE_TYPE_MASK = 0xF000;
  private static final int PIPE = 0x1000;
  private static final int SOCKET = 0xC000;

  private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);
  private static final FileOutputStream ERR = new FileOutputStream(FileDescriptor.err);

  private Console() {}

  /** The {@code hawser} script tells. */
  static boolean inputIsTerminal() {
    return Boolean.getBoolean("hawser.terminal");
  }

  static WritableByteChannel output() {
    return OUT.getChannel();
  }

  static WritableByteChannel error() {
    return ERR.getChannel();
  }

  /** For a thread of the user's, whose interruption would close a channel. */
  static void complain(byte[] line) {
    try {
      ERR.write(line);
    } catch (IOException e) {
      // A job is worth more than its diagnostics.
    }
  }

  /** Whether output and errors go to one place, as on a terminal or after {@code 2>&1}. */
  static boolean isMerged() {
    try {
      return Files.isSameFile(OUTPUT, ERROR);
    } catch (IOException e) {
      return false;
    }
  }

  /** Whether a failed write means that the reader has left, which is no error. */
  static boolean outputIsPipe() {
    try {
      int type = (Integer) Files.getAttribute(OUTPUT, "unix:mode") & FILE_TYPE_MASK;
      return type == PIPE || type == SOCKET;
    } catch (IOException e) {
      return false;
    }
  }
}
