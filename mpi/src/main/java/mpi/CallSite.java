package mpi;

/**
 * The MPI call that this thread is in.
 *
 * @param call such as {@code Comm.send}
 * @param isMpiJava whether the method's name starts with a capital
 * @param where the program's source line, as a suffix for a message
 */
record CallSite(String call, boolean isMpiJava, String where) {
  private static final String PREFIX = "mpi.";

  static CallSite current() {
    StackTraceElement[] stack = new Throwable().getStackTrace();
    int entry = 0;
    while (entry + 1 < stack.length && isInPackage(stack[entry + 1])) {
      entry++;
    }
    if (entry == 0) {
      return new CallSite("MPI", false, ""); // The JVM was told to keep no stack traces.
    }
    String type = stack[entry].getClassName().substring(PREFIX.length());
    String method = stack[entry].getMethodName();
    return new CallSite(
        method.equals("<init>") ? "new " + type : type + "." + method,
        Character.isUpperCase(method.charAt(0)),
        entry + 1 < stack.length ? ", at " + stack[entry + 1] : "");
  }

  private static boolean isInPackage(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.startsWith(PREFIX) && name.lastIndexOf('.') == PREFIX.length() - 1;
  }
}
