package org.hawser.internal.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The signals that Hawser sends, holds back or names to the user. */
public enum Signal {
  HUP(1, 1),
  INT(2, 2),
  QUIT(3, 3),
  ILL(4, 4),
  TRAP(5, 5),
  ABRT(6, 6),
  BUS(7, 10),
  FPE(8, 8),
  KILL(9, 9),
  USR1(10, 30),
  SEGV(11, 11),
  USR2(12, 31),
  PIPE(13, 13),
  TERM(15, 15),
  XCPU(24, 24),
  XFSZ(25, 25),
  SYS(31, 12);

  /** Those with which schedulers warn a job, and which are passed on to all of it. */
  public static final List<Signal> WARNINGS = List.of(USR1, USR2, TERM);

  /** A process that dies of a signal has this plus the signal's number as its exit code. */
  public static final int SIGNALLED = 128;

  private final int number;

  Signal(int onLinux, int onMacOs) {
    number = System.getProperty("os.name").equals("Linux") ? onLinux : onMacOs;
  }

  public int number() {
    return number;
  }

  /** That of a process that it has killed. */
  public int exitCode() {
    return SIGNALLED + number;
  }

  public static @Nullable Signal numbered(int number) {
    for (Signal signal : values()) {
      if (signal.number == number) {
        return signal;
      }
    }
    return null;
  }

  /** The one that has killed a process with that exit code. */
  public static @Nullable Signal ofExitCode(int exitCode) {
    return numbered(exitCode - SIGNALLED);
  }
}
