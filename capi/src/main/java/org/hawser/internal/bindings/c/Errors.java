package org.hawser.internal.bindings.c;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;

/** Turns what a call threw into what its error handler makes of it. */
final class Errors {
  private Errors() {}

  /** Returns the call's error code, unless the handler ends the job. */
  static int handle(Throwable thrown, int id, long arguments) {
    String call = Native.text(Native.argument(arguments, 0), "call");
    if (call.startsWith("MPI_T_") && (thrown instanceof CodedError || thrown instanceof MpiError)) {
      // The tool interface has no error handlers.
      return thrown instanceof CodedError coded ? coded.code : Abi.T_ERR_INVALID;
    }
    Subject subject = Dispatch.subject(id, arguments);
    ErrorScope scope = (subject == null ? CComm.noObject() : subject).errors;
    String text = call + ": " + thrown.getMessage();
    int code;
    if (thrown instanceof MpiError error) {
      scope = error.scopeOr(scope);
      code = ErrorCodes.record(error.errorClass(), text);
    } else if (thrown instanceof CodedError coded) {
      scope = coded.scope == null ? scope : coded.scope;
      code = coded.code;
    } else if (thrown instanceof OutOfMemoryError) {
      text = call + ": the JVM is out of memory (" + thrown.getMessage() + ")";
      code = ErrorCodes.record(ErrorClass.NO_MEM, text);
    } else {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      throw CEnvironment.end(1, call + ": internal error: " + trace.toString().strip());
    }
    return raise(scope, code, text);
  }

  /** {@code MPI_Comm_call_errhandler} and its like, which succeed if the handler returns. */
  static void raiseForProgram(Subject subject, int code) {
    int _ =
        raise(subject.errors, code, "the program raised the error " + ErrorCodes.describe(code));
  }

  static MpiError unsupported() {
    return new MpiError(ErrorClass.UNSUPPORTED_OPERATION, "Hawser does not support this function");
  }

  private static int raise(ErrorScope scope, int code, String text) {
    if (!scope.survives()) {
      throw CEnvironment.end(1, text + ErrorCodes.suffixOf(code));
    }
    return scope.tell(code);
  }
}
