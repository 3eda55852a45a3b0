package org.hawser.internal.process;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.hawser.internal.core.comm.Gateway;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.job.ProcessLimits;

/**
 * How a rank's process ends. An abort, a fatal error and an uncaught exception each flush the
 * program's output, make the failure known, and halt, so that no shutdown hook can wait for MPI.
 * Subclasses differ in who is there to be told: Hawser's launcher, another one, or nobody.
 */
abstract class AbstractRankProcess
    implements RankProcess, FailureHandler, Thread.UncaughtExceptionHandler {

  abstract ProcessEngine parts();

  /** Shows {@code reason} and has the other ranks ended. Returns the code to halt with. */
  abstract int reportAbort(int exitCode, String reason);

  /** The same for an uncaught exception. */
  int reportCrash(String stackTrace) {
    System.err.print(stackTrace);
    return 1;
  }

  /** Lets go of what would hold up the end of the JVM. */
  void close() {}

  @Override
  public final Engine engine() {
    return parts().engine;
  }

  @Override
  public final Gateway gateway() {
    return new TcpGateway(parts());
  }

  @Override
  public final JobFailure fail(String reason) {
    return abort(1, reason);
  }

  @Override
  public final JobFailure abort(int exitCode, String reason) {
    flushOutput();
    return halt(reportAbort(exitCode, ProcessLimits.explain(reason)));
  }

  @Override
  public final void uncaughtException(Thread thread, Throwable cause) {
    int exitCode = 1;
    try {
      StringWriter report = new StringWriter();
      report.append("Exception in thread \"").append(thread.getName()).append("\" ");
      cause.printStackTrace(new PrintWriter(report));
      flushOutput();
      exitCode = reportCrash(report.toString());
    } finally {
      halt(exitCode);
    }
  }

  /**
   * For a rank that others wait for: watches the calling thread and the JVM's exit. A handler that
   * the program has installed for itself keeps its job. Returns the shutdown hook.
   */
  final Thread watchForEnd(Runnable beforeExit) {
    if (Thread.getDefaultUncaughtExceptionHandler() == null
        && Thread.currentThread().getUncaughtExceptionHandler() instanceof ThreadGroup) {
      Thread.currentThread().setUncaughtExceptionHandler(this);
    }
    Thread hook = new Thread(beforeExit, "hawser-exit");
    Runtime.getRuntime().addShutdownHook(hook);
    return hook;
  }

  final Thread startDaemon(String name, Runnable body) {
    Thread thread = new Thread(body, name);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler(this);
    thread.start();
    return thread;
  }

  /** It never returns. */
  final JobFailure halt(int exitCode) {
    flushOutput();
    close();
    Runtime.getRuntime().halt(exitCode);
    return new JobFailure("halted");
  }

  /** In one write, so that no other rank's words come between. */
  static void complain(String reason) {
    System.err.print("hawser: " + reason + "\n");
  }

  static void flushOutput() {
    System.out.flush();
    System.err.flush();
  }
}
