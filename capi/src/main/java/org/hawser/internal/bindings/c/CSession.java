package org.hawser.internal.bindings.c;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.core.comm.RankGroup;
import org.hawser.internal.core.comm.SendBuffer;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorHandler;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** One of MPI 4's sessions. All of a process's share one engine, with that of {@code MPI_Init}. */
final class CSession extends Subject {
  static final List<String> SETS = List.of("mpi://WORLD", "mpi://SELF");

  private static final Handles<CSession> HANDLES = new Handles<>(Category.SESSION);

  private static final String THREAD_LEVEL = "thread_level";

  /** In the order of the engine's numbers. */
  private static final List<String> LEVELS =
      List.of(
          "MPI_THREAD_SINGLE",
          "MPI_THREAD_FUNNELED",
          "MPI_THREAD_SERIALIZED",
          "MPI_THREAD_MULTIPLE");

  final SendBuffer buffer;
  private final int threadLevel;

  private final Hints given;

  /** The groups and communicators that stem from it, and have not been freed. */
  private final AtomicInteger derived = new AtomicInteger();

  CSession(int threadLevel, Hints given, ErrorHandler handler) {
    super(Category.SESSION, ErrorScope.fatal());
    this.threadLevel = threadLevel;
    this.given = given.copy();
    this.buffer = new SendBuffer(Session.current().world().detachedSends());
    setHandler(handler);
    setHandle(HANDLES.add(this));
  }

  static int threadLevelIn(Hints hints) {
    String name = hints.get(THREAD_LEVEL);
    if (name != null && !LEVELS.contains(name)) {
      throw new MpiError(ErrorClass.INFO_VALUE, "\"" + name + "\" is not a thread level");
    }
    return name == null ? Session.THREAD_MULTIPLE : LEVELS.indexOf(name);
  }

  static @Nullable CSession find(long handle) {
    return HANDLES.find(handle);
  }

  static CSession of(long handle) {
    return HANDLES.get(handle);
  }

  static void free(Pointer handle) {
    CSession session = of(handle.get());
    if ("1".equals(session.given.get("strict_finalize")) && session.derived.get() > 0) {
      throw new MpiError(
          ErrorClass.PENDING, session.derived + " of its groups and communicators are not freed");
    }
    session.buffer.flush();
    HANDLES.remove(handle.get());
    CEnvironment.onSessionClosed();
    handle.set(Abi.SESSION_NULL);
  }

  static void count(@Nullable CSession session, int change) {
    if (session != null) {
      session.derived.addAndGet(change);
    }
  }

  static void nameSet(int index, Pointer room, Pointer name) {
    if (index < 0 || index >= SETS.size()) {
      throw new MpiError(
          ErrorClass.ARG, "there is no process set " + index + " among " + SETS.size());
    }
    (room.get() > 0 ? name.required() : name).offerText(SETS.get(index), room);
  }

  static Hints describeSet(String name) {
    Hints hints = new Hints();
    hints.set("mpi_size", Integer.toString(membersOf(name).size()));
    return hints;
  }

  static RankGroup membersOf(String set) {
    WorldState world = Session.current().world();
    if (set.equalsIgnoreCase(SETS.getFirst())) {
      return world.everyone().group();
    } else if (set.equalsIgnoreCase(SETS.getLast())) {
      return world.self().group();
    }
    throw new MpiError(ErrorClass.ARG, "\"" + set + "\" is not among the process sets " + SETS);
  }

  Hints hints() {
    Hints hints = Infos.inUse(given, List.of());
    hints.set(THREAD_LEVEL, LEVELS.get(threadLevel));
    return hints;
  }
}
