package org.hawser.internal.process;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.WaiterQuery;
import org.hawser.internal.inspect.Activity;
import org.hawser.internal.inspect.Snapshot;
import org.hawser.internal.inspect.Snapshot.Standstill;
import org.hawser.internal.job.JavaSignals;
import org.jspecify.annotations.Nullable;

/** Takes snapshots of this process. Make it on the thread that called {@code Init}. */
final class Inspector {
  private static final int LOOKS = 50;
  private static final long LOOK_NANOS = 5_000_000;

  private final Engine engine;
  private final Thread first = Thread.currentThread();

  Inspector(Engine engine) {
    this.engine = engine;
  }

  /** Returns at once. {@code taker} runs on another thread. */
  void inspect(Consumer<Snapshot> taker) {
    Thread.ofPlatform().name("hawser-inspector").daemon().start(() -> taker.accept(snapshot()));
  }

  /** Gives the program's threads a quarter of a second to answer. */
  private synchronized Snapshot snapshot() {
    WaiterQuery query = new WaiterQuery();
    engine.control().ask(query);
    // Threads are listed after the answers, so none can have started another unseen.
    List<WaiterQuery.Answer> answers;
    Thread active;
    int looks = 0;
    do {
      LockSupport.parkNanos(LOOK_NANOS);
      answers = List.copyOf(query.answers());
      active = answers.isEmpty() ? first : activeThread(answers);
    } while (active != null && ++looks < LOOKS);
    engine.control().ask(null);
    if (answers.isEmpty()) {
      Thread caller = engine.hasTwins() ? engine.control().position().latestCaller() : first;
      StackTraceElement[] stack = (caller.isAlive() ? caller : first).getStackTrace();
      Activity running = Stacks.activity(stack, false, List.of());
      return new Snapshot(null, List.of(running), List.of(), "");
    }
    List<Activity> threads = new ArrayList<>();
    Standstill standstill = answers.getFirst().standstill();
    for (WaiterQuery.Answer answer : answers) {
      threads.add(Stacks.activity(answer.stack().getStackTrace(), true, answer.awaited()));
      standstill = standstill != null && standstill.equals(answer.standstill()) ? standstill : null;
    }
    String remark = "";
    if (active != null) {
      remark = "thread \"" + active.getName() + "\" may still call MPI";
    } else if (NativeThreads.mayExceed(answers.size())) {
      remark = "another thread may still call MPI";
    } else if (standstill != null && !NativeThreads.isNativeProgram()) {
      remark = awaitedEvent();
    }
    return new Snapshot(
        remark.isEmpty() ? standstill : null, threads, answers.getFirst().unreceived(), remark);
  }

  /** Names an event outside MPI at which the JDK would start a thread of the program's, if any. */
  private static String awaitedEvent() {
    if (ProcessHandle.current().children().anyMatch(ProcessHandle::isAlive)) {
      return "the end of a child process may still lead to an MPI call";
    }
    String signal = JavaSignals.anyHandled();
    return signal == null ? "" : "the handler of SIG" + signal + " may still call MPI";
  }

  /** A thread that has not answered, and that could call MPI with no help from those that have. */
  private @Nullable Thread activeThread(List<WaiterQuery.Answer> answers) {
    for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
      Thread thread = entry.getKey();
      if ((Stacks.isThePrograms(thread) || Stacks.servesTheProgram(thread, entry.getValue()))
          && answers.stream().noneMatch(answer -> answer.thread().equals(thread))
          && !Stacks.waitsForAnotherThread(thread, entry.getValue())) {
        return thread;
      }
    }
    return null;
  }
}
