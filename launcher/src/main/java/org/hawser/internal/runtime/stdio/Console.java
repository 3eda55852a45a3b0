package org.hawser.internal.runtime.stdio;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The launcher's own standard streams. */
final class Console {
  private static final Path INPUT = Path.of("/dev/stdin");
  private static final Path OUTPUT = Path.of("/dev/stdout");
  private static final Path ERROR = Path.of("/dev/stderr");
  private static final int FILE_TYPE_MASK = 0xF000;
  private static final int PIPE = 0x1000;
  private static final int SOCKET = 0xC000;

  private static final long EMPTY_RETRY_MILLIS = 5;
  private static final long BACKGROUND_RETRY_MILLIS = 200;

  private static final FileInputStream IN = new FileInputStream(FileDescriptor.in);
  private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);
  private static final FileOutputStream ERR = new FileOutputStream(FileDescriptor.err);

  private Console() {}

  /** The {@code hawser} script tells. */
  static boolean inputIsTerminal() {
    return Boolean.getBoolean("hawser.terminal");
  }

  static boolean errorIsTerminal() {
    try {
      return ERROR.toRealPath().toString().matches("/dev/(pts/|tty|console).*");
    } catch (IOException e) {
      return false;
    }
  }

  /** It waits while there is nothing to read yet, and throws only if input may have been lost. */
  static InputStream input() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int room) throws IOException {
        try {
          return room == 0 ? 0 : readInput(ByteBuffer.wrap(into, offset, room));
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException();
        }
      }
    };
  }

  /** Only a channel tells an empty non-blocking descriptor from a broken one. */
  private static int readInput(ByteBuffer into) throws IOException, InterruptedException {
    while (true) {
      try {
        int length = IN.getChannel().read(into);
        if (length != 0) {
          return length;
        }
        Thread.sleep(EMPTY_RETRY_MILLIS);
      } catch (IOException e) {
        if (inputIsTerminal()) {
          Thread.sleep(BACKGROUND_RETRY_MILLIS); // Until the job is in the foreground again.
        } else if (isSame(INPUT, Path.of("/dev/null"))) {
          return -1; // nohup opens it for writing only.
        } else {
          throw e;
        }
      }
    }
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
    return isSame(OUTPUT, ERROR);
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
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
