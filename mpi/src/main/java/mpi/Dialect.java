package mpi;

import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * Which of the two interfaces a method belongs to, and what that makes of an error. Each method
 * states its own, so the helpers that both share throw {@link MpiError} and call no public method.
 */
enum Dialect {
  /** An error goes to the handler of the object that it belongs to. */
  OPEN_MPI,

  /** Every error goes to one handler, whatever the object. */
  MPI_JAVA;

  static final ErrorScope MPI_JAVA_ERRORS = ErrorScope.returning();

  static Session session() {
    return Session.current();
  }

  /** For a call that is made on no communicator, window or file. */
  RuntimeException raise(String call, MpiError error) {
    return raise(call, session().worldErrors(), error);
  }

  /** Ends the job, or returns the exception to throw. Outside a job every error is thrown. */
  RuntimeException raise(String call, ErrorScope ofCall, MpiError error) {
    ErrorScope scope = this == MPI_JAVA ? MPI_JAVA_ERRORS : error.scopeOr(ofCall);
    int code = error.errorClass().code();
    String text = call + ": " + error.getMessage() + nameOf(code);
    if (session().isRunning() && !scope.survives()) {
      return session().abort(1, text + programsLine());
    }
    return new MPIException(code, text, error.getCause());
  }

  /** {@code callErrhandler}, which returns if the handler does. */
  static void callHandler(String call, ErrorScope scope, int code) {
    if (!scope.survives()) {
      session().requireRunning();
      String text = call + ": the program raised the error code " + code + nameOf(code);
      throw session().abort(1, text + programsLine());
    }
  }

  static RuntimeException abort(String call, @Nullable CommState comm, int exitCode) {
    String reason = "rank " + session().engine().rank() + " called " + call + "(" + exitCode + ")";
    return session()
        .abort(
            comm == null ? session().world().everyone() : comm, exitCode, reason + programsLine());
  }

  private static String nameOf(int code) {
    ErrorClass known = ErrorClass.of(code);
    return known.code() == code ? " (MPI.ERR_" + known + ")" : "";
  }

  /** Where the program makes the present call, as the end of a message. */
  private static String programsLine() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (!frame.getClassName().matches("mpi\\.[^.]+")) {
        return ", at " + frame;
      }
    }
    return ""; // The JVM was told to keep no stack traces.
  }
}
