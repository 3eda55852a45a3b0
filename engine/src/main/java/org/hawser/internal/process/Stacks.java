package org.hawser.internal.process;

import java.util.List;
import java.util.Set;
import org.hawser.internal.inspect.Activity;
import org.hawser.internal.inspect.PendingMessage;

/** Reads from threads and their stacks what the program is doing. */
final class Stacks {
  /** Their methods have the names of the C interface's functions. */
  private static final String C_FUNCTIONS = "org.hawser.internal.bindings.c.Dispatch$";

  private static final Set<String> PUBLIC_PACKAGES = Set.of("mpi", "org.hawser", "org.hawser.mpi");

  private Stacks() {}

  /** The program's innermost line, and the MPI call that it makes there. */
  static Activity activity(
      StackTraceElement[] stack, boolean isWaiting, List<PendingMessage> awaited) {
    String call = "";
    for (StackTraceElement frame : stack) {
      String type = frame.getClassName();
      String inPackage = type.substring(0, Math.max(0, type.lastIndexOf('.')));
      if (PUBLIC_PACKAGES.contains(inPackage)) {
        call = frame.getMethodName();
      } else if (type.startsWith(C_FUNCTIONS)) {
        return new Activity(frame.getMethodName(), "", isWaiting, awaited);
      } else if (!inPackage.startsWith("org.hawser.internal.") && !isOfTheJdk(frame)) {
        String file = frame.getFileName() == null ? type : frame.getFileName();
        String place = frame.getLineNumber() > 0 ? file + ":" + frame.getLineNumber() : file;
        return new Activity(call, place, isWaiting, awaited);
      }
    }
    return new Activity(call.isEmpty() && isWaiting ? "MPI" : call, "", isWaiting, awaited);
  }

  /**
   * Whether the program's code could run on that thread. Virtual threads cannot be listed, so the
   * JDK's thread that serves them stands for them all.
   */
  static boolean isThePrograms(Thread thread) {
    String name = thread.getName();
    ThreadGroup group = thread.getThreadGroup();
    if (name.startsWith("VirtualThread") || name.startsWith("ForkJoinPool")) {
      return true;
    }
    return group != null
        && group.getParent() != null
        && !group.getName().startsWith("Innocuous")
        && !name.startsWith("hawser-")
        && !name.equals("DestroyJavaVM");
  }

  /** Whether one of the JDK's own threads runs the program's code, or awaits a channel's events. */
  static boolean servesTheProgram(Thread thread, StackTraceElement[] stack) {
    ThreadGroup group = thread.getThreadGroup();
    if (group == null || !group.getName().startsWith("Innocuous")) {
      return false;
    }
    for (StackTraceElement frame : stack) {
      if (!isOfTheJdk(frame) || frame.getClassName().startsWith("sun.nio.ch.")) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether it is in a join or a wait for a task's result with no time limit, or is a pool's idle
   * worker. Any other wait might end by itself.
   */
  static boolean waitsForAnotherThread(Thread thread, StackTraceElement[] stack) {
    Thread.State state = thread.getState();
    if (state != Thread.State.WAITING && state != Thread.State.TIMED_WAITING) {
      return false;
    }
    for (int i = 1; i < stack.length && isOfTheJdk(stack[i]); i++) {
      switch (stack[i].getClassName() + "." + stack[i].getMethodName()) {
        case "java.lang.Thread.join",
            "java.util.concurrent.FutureTask.awaitDone",
            "java.util.concurrent.CompletableFuture.waitingGet" -> {
          return state == Thread.State.WAITING;
        }
        case "java.util.concurrent.ForkJoinPool.awaitWork",
            "java.util.concurrent.ThreadPoolExecutor.getTask" -> {
          // A time limit only ends the worker, unless the pool has tasks for later.
          return state == Thread.State.WAITING || !stack[i - 1].getClassName().contains("Delay");
        }
        default -> {}
      }
    }
    return false;
  }

  private static boolean isOfTheJdk(StackTraceElement frame) {
    String module = frame.getModuleName();
    return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
  }
}
