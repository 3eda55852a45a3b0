package org.hawser.internal.bindings.c;

import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * The kinds of handle. One that the program has made is a negative int, whose bits 26 to 29 say
 * which kind it is. The numbers 13 and 14 are those of {@link HeldRequests}.
 */
enum Category {
  COMM(1, ErrorClass.COMM, "communicator", "MPI_COMM_NULL", Abi.COMM_NULL),
  GROUP(2, ErrorClass.GROUP, "group", "MPI_GROUP_NULL", Abi.GROUP_NULL),
  DATATYPE(3, ErrorClass.TYPE, "datatype", "MPI_DATATYPE_NULL", Abi.DATATYPE_NULL),
  FILE(4, ErrorClass.FILE, "file", "MPI_FILE_NULL", Abi.FILE_NULL),
  ERRHANDLER(5, ErrorClass.ERRHANDLER, "error handler", "MPI_ERRHANDLER_NULL", Abi.ERRHANDLER_NULL),
  OP(6, ErrorClass.OP, "operation", "MPI_OP_NULL", Abi.OP_NULL),
  INFO(7, ErrorClass.INFO, "info object", "MPI_INFO_NULL", Abi.INFO_NULL),
  WIN(8, ErrorClass.WIN, "window", "MPI_WIN_NULL", Abi.WIN_NULL),
  KEYVAL(9, ErrorClass.KEYVAL, "attribute key", "MPI_KEYVAL_INVALID", Abi.KEYVAL_INVALID),
  SESSION(10, ErrorClass.SESSION, "session", "MPI_SESSION_NULL", Abi.SESSION_NULL),
  REQUEST(11, ErrorClass.REQUEST, "request", "MPI_REQUEST_NULL", Abi.REQUEST_NULL),
  MESSAGE(12, ErrorClass.REQUEST, "message", "MPI_MESSAGE_NULL", Abi.MESSAGE_NULL),
  TOOL(0, ErrorClass.ARG, "tool's object", "null", 0);

  static final int SHIFT = 26;

  final int number;
  final String noun;
  private final ErrorClass errorClass;
  private final String nullName;
  private final long nullHandle;

  Category(int number, ErrorClass errorClass, String noun, String nullName, long nullHandle) {
    this.number = number;
    this.errorClass = errorClass;
    this.noun = noun;
    this.nullName = nullName;
    this.nullHandle = nullHandle;
  }

  MpiError invalid(long handle) {
    String digits = Long.toHexString(handle == (int) handle ? handle & 0xffffffffL : handle);
    return new MpiError(
        errorClass,
        handle == nullHandle
            ? "the " + noun + " is " + nullName
            : "0x" + digits + " is not the handle of a live " + noun);
  }

  MpiError cannotFree() {
    return new MpiError(errorClass, "a predefined " + noun + " cannot be freed");
  }
}
