package org.hawser.internal.process;

import java.nio.ByteBuffer;
import org.hawser.internal.replication.journal.JournalMemory;
import org.hawser.internal.replication.stream.EngineJournalCarrier;
import org.jspecify.annotations.Nullable;

/** Calls into the library that is preloaded into replicas. JNI links faster than a downcall. */
final class TwinCalls implements EngineJournalCarrier.Library {
  static final boolean IS_LOADED = load(System.getenv(JournalMemory.LIBRARY_VARIABLE));

  private TwinCalls() {}

  @SuppressWarnings("restricted") // The library gives the JVM native access.
  private static boolean load(@Nullable String library) {
    if (library != null) {
      System.load(library);
    }
    return library != null;
  }

  /** Null in a process that has no journal. */
  static @Nullable EngineJournalCarrier openJournal() {
    ByteBuffer memory = IS_LOADED ? journal() : null;
    return memory == null
        ? null
        : new EngineJournalCarrier(new JournalMemory(memory), new TwinCalls());
  }

  private static native @Nullable ByteBuffer journal();

  /** The address of a C function that calls another as Hawser's own work. See {@code engine.c}. */
  static native long ownWorkTrampoline();

  /** Returns early, and true, once the library or {@link #ring} has asked for a tick. */
  static native boolean doze(long nanos);

  static native void ring();

  /** Whether the main thread has started another that might call MPI. */
  static native boolean hasThreads();

  /** The calling thread's name on every twin. */
  static native long strand();

  /** While this is on, the program's handlers for {@link HeldSignals}' signals wait. */
  static native void holdSignals(boolean holds);

  /** How many such signals have been held. */
  static native int countCaught(int signal);

  /** Runs the handler that was held back. */
  static native void runHandler(int signal);

  @Override
  public native void wake();

  @Override
  public native boolean halt();

  @Override
  public native void goOn();

  @Override
  public native void runAsOwnWork(Runnable work);
}
