package org.hawser.system.programs;

import java.util.Objects;
import mpi.MPIException;

/** Assertions for programs, which run with nothing but Hawser on their class path. */
final class Checks {
  private Checks() {}

  static void same(Object actual, Object expected) {
    if (!Objects.deepEquals(actual, expected)) {
      throw new AssertionError("expected " + expected + ", but got " + actual);
    }
  }

  static void refused(int errorClass, String text, Runnable call) {
    try {
      call.run();
    } catch (MPIException e) {
      if (e.getErrorClass() == errorClass && e.getMessage().contains(text)) {
        return;
      }
      throw e;
    }
    throw new AssertionError("expected the error: " + text);
  }
}
