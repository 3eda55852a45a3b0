package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.datatype.Representation;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorHandler;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.CFunctions;
import org.hawser.internal.process.OwnMachine;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * The start and the end of this process's part in the job. A program that has used a session may
 * open another at any time, so it leaves only as it exits.
 */
final class CEnvironment {
  private static boolean isInitialized;
  private static boolean isFinalized;
  private static boolean hasUsedSessions;
  private static int openSessions;

  private CEnvironment() {}

  static synchronized void init(int required, Pointer provided, Pointer hasTwins) {
    Session session = Session.current();
    int level = Codes.threadLevelOf(required);
    if (isFinalized) {
      throw new MpiError(ErrorClass.OTHER, "MPI cannot be initialized again after Finalize");
    }
    provided.set(
        Codes.ofThreadLevel(
            hasUsedSessions && !isInitialized ? session.beginAfterSessions(level) : join(level)));
    isInitialized = true;
    CComm.begin(session);
    hasTwins.set(session.engine().hasTwins());
  }

  static synchronized CSession openSession(Hints hints, ErrorHandler handler, Pointer hasTwins) {
    Session session = Session.current();
    int level = CSession.threadLevelIn(hints);
    if (session.isFinalized()) {
      throw new MpiError(
          ErrorClass.SESSION,
          "this process has left its job; open its first session before MPI_Finalize");
    } else if (!session.isRunning()) {
      int _ = join(level);
    }
    hasUsedSessions = true;
    CSession opened = new CSession(session.grant(level), hints, handler);
    openSessions++;
    hasTwins.set(session.engine().hasTwins());
    return opened;
  }

  static synchronized void onSessionClosed() {
    openSessions--;
  }

  private static int join(int threadLevel) {
    if (OwnMachine.REPRESENTATION != Representation.HOST) {
      throw new MpiError(
          ErrorClass.OTHER, "--repr is for Java: a native program has its host's types");
    }
    return Session.current().begin(threadLevel);
  }

  /** {@code MPI_Finalize}. Returns whether the process has left its job. */
  static boolean finish() {
    // Libraries clean up in these attributes' callbacks, and may still call MPI there.
    CComm.of(Abi.COMM_SELF).attributes().deleteAll();
    CComm.of(Abi.COMM_WORLD).attributes().deleteAll();
    boolean leaves;
    synchronized (CEnvironment.class) {
      isFinalized = true;
      leaves = !hasUsedSessions;
    }
    if (leaves) {
      Session.current().end();
    } else {
      Session.current().world().flush();
    }
    CComm.end();
    return leaves;
  }

  /** As the process exits. Returns whether it has left its job. */
  static synchronized boolean leaveIfIdle() {
    if (openSessions == 0) {
      Session.current().end();
    }
    return openSessions == 0;
  }

  /** A job that survives ranks loses only those of the communicator. It never returns. */
  static RuntimeException abort(@Nullable CComm comm, int exitCode) {
    String reason = "MPI_Abort was called with the code " + exitCode;
    if (comm == null || !Session.current().isRunning()) {
      return end(exitCode, reason);
    }
    CFunctions.call(Native.flushOutput);
    return Session.current()
        .abort(
            comm.communicator,
            exitCode,
            "rank " + Session.current().engine().rank() + ": " + reason);
  }

  /** Ends the job. It never returns. */
  static RuntimeException end(int exitCode, String reason) {
    CFunctions.call(Native.flushOutput);
    return Session.current().abort(exitCode, reason);
  }
}
