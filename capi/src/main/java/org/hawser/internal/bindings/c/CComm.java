package org.hawser.internal.bindings.c;

import static java.util.Objects.requireNonNull;

import java.util.function.IntSupplier;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Construction;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.core.comm.PointToPoint;
import org.hawser.internal.core.comm.RankGroup;
import org.hawser.internal.core.comm.SendBuffer;
import org.hawser.internal.core.comm.SpecialRanks;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorHandler;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** A communicator behind its handle, and the calls that make one from another. */
final class CComm extends Subject {
  private static final Handles<CComm> HANDLES = new Handles<>(Category.COMM);

  private static @Nullable CComm world;
  private static @Nullable CComm self;
  private static @Nullable CComm parent;

  final CommState communicator;
  final PointToPoint messenger;

  /** A persistent receive may take a message after the communicator has been freed. */
  volatile boolean hasPlannedReceive;

  /** Null if it stems from {@code MPI_Init}. */
  private final @Nullable CSession session;

  private CComm(CommState communicator, ErrorScope errors, @Nullable CSession session) {
    super(Category.COMM, errors);
    this.communicator = communicator;
    this.messenger = communicator.messenger();
    this.session = session;
    if (session != null) {
      communicator.setSessionsBuffer(session.buffer);
    }
  }

  static void begin(Session session) {
    world = new CComm(session.world().everyone(), session.worldErrors(), null);
    world.setHandle(Abi.COMM_WORLD);
    self = new CComm(session.world().self(), ErrorScope.fatal(), null);
    self.setHandle(Abi.COMM_SELF);
    parent = world.child(session.parent());
  }

  static void end() {
    world = null;
    self = null;
  }

  static @Nullable CComm find(long handle) {
    if (handle == Abi.COMM_WORLD) {
      return world;
    }
    return handle == Abi.COMM_SELF ? self : HANDLES.find(handle);
  }

  static CComm of(long handle) {
    CComm comm = find(handle);
    if (comm == null && (handle == Abi.COMM_WORLD || handle == Abi.COMM_SELF)) {
      throw new MpiError(
          ErrorClass.COMM, "the predefined communicators exist only from MPI_Init to MPI_Finalize");
    } else if (comm == null) {
      throw Category.COMM.invalid(handle);
    }
    return comm;
  }

  /**
   * Who takes the errors that belong to no object. That is {@code MPI_COMM_SELF} since MPI 4, but
   * older programs set only the handler of {@code MPI_COMM_WORLD}.
   */
  static Subject noObject() {
    CComm own = self;
    CComm all = world;
    if (own == null || all == null) {
      return new Subject(Category.COMM, ErrorScope.fatal()) {};
    }
    return own.errors.handler() == ErrorHandler.FATAL ? all : own;
  }

  /** {@code MPI_Comm_create_from_group}. */
  static @Nullable CComm among(CGroup group, String tag, Hints hints, ErrorHandler handler) {
    return ofGroup(
        Construction.createAmong(Session.current().world(), group.ranks(), tag),
        group,
        hints,
        handler);
  }

  /** {@code MPI_Intercomm_create_from_groups}. */
  static @Nullable CComm between(
      CGroup group,
      int leader,
      long remote,
      int remoteLeader,
      String tag,
      Hints hints,
      ErrorHandler handler) {
    if (group.ranks().size() == 0 || remote == Abi.GROUP_EMPTY) {
      return null;
    }
    IntSupplier other =
        () -> CGroup.of(remote).ranks().include(new int[] {remoteLeader}).engineRank(0);
    return ofGroup(
        Construction.join(Session.current().world(), group.ranks(), leader, other, tag),
        group,
        hints,
        handler);
  }

  private static @Nullable CComm ofGroup(
      @Nullable CommState made, CGroup group, Hints hints, ErrorHandler handler) {
    CComm comm = register(made, ErrorScope.fatal(), group.session());
    if (comm != null) {
      comm.setHandler(handler);
      comm.communicator.hints().setAll(hints);
    }
    return comm;
  }

  /** An intercommunicator that belongs to no other. */
  static @Nullable CComm joined(CommState made) {
    return register(made, noObject().errors.inherited(), null);
  }

  private static @Nullable CComm register(
      @Nullable CommState made, ErrorScope errors, @Nullable CSession session) {
    if (made == null) {
      return null;
    }
    CComm comm = new CComm(made, errors, session);
    comm.setHandle(HANDLES.add(comm));
    CSession.count(session, 1);
    return comm;
  }

  static long handleOf(@Nullable CComm comm) {
    return comm == null ? Abi.COMM_NULL : comm.handle();
  }

  static @Nullable CComm parent() {
    return parent;
  }

  static void free(Pointer handle, boolean disconnects) {
    CComm comm = of(handle.get());
    comm.communicator.prepareToFree(disconnects);
    comm.attributes().deleteAll();
    Probed unreceived = comm.unreceivedMessage();
    Shortcuts.beforeFree();
    CSession.count(HANDLES.remove(comm.handle()).session, -1);
    if (comm == parent) {
      parent = null;
    }
    handle.set(Abi.COMM_NULL);
    if (unreceived != null) {
      throw new MpiError(
              ErrorClass.OTHER,
              ("a message from rank " + comm.messenger.sourceOf(unreceived))
                  + (" with tag " + unreceived.tag() + " was never received"))
          .in(comm.errors);
    }
  }

  /** It is not worth the end of a job, and no surprise after a failure. */
  private @Nullable Probed unreceivedMessage() {
    boolean isNews =
        Abi.IS_STRICT != 0
            && errors.survives()
            && !hasPlannedReceive
            && !communicator.engine().incidents().survivesRanks()
            && !communicator.engine().incidents().isAny();
    return isNews ? messenger.probe(Engine.ANY_SOURCE, Engine.ANY_TAG, false, false) : null;
  }

  /** Gives a handle, and this one's error handler, to what was made from it. */
  @Nullable CComm child(@Nullable CommState made) {
    return register(made, errors.inherited(), session);
  }

  CGroup groupOf(RankGroup ranks) {
    return new CGroup(ranks, session);
  }

  SendBuffer buffer() {
    return communicator.ownBuffer();
  }

  int size() {
    return communicator.size();
  }

  int peers() {
    return communicator.peers().size();
  }

  /** The number of blocks in this rank's buffer for all ranks, which only the root has. */
  int peersIfRoot(int root) {
    return communicator.isRoot(root) ? peers() : 0;
  }

  int inDegree() {
    return communicator.neighbors().inDegree();
  }

  int outDegree() {
    return communicator.neighbors().outDegree();
  }

  CComm duplicate(Hints hints) {
    CComm copy = requireNonNull(child(communicator.duplicate(hints)));
    try {
      attributes().copyTo(copy.attributes());
    } catch (CodedError e) {
      CSession.count(HANDLES.remove(copy.handle()).session, -1);

      throw e;
    }
    return copy;
  }

  /** A duplicate needs no message, so it is done at once. */
  CRequest startDuplicate(Hints hints, Pointer copy) {
    copy.set(Abi.COMM_NULL);
    copy.set(duplicate(hints).handle());
    return new CRequest(Operation.COMPLETE, this);
  }

  CRequest startAgreement(Pointer flag) {
    return new CRequest(communicator.resilience().agree(flag.getInt(), flag::set), this);
  }

  CRequest startShrinking(Pointer made) {
    return new CRequest(
        communicator.resilience().shrink(survivors -> made.set(handleOf(child(survivors)))), this);
  }

  @Nullable CComm split(int color, int key) {
    if (color < 0 && color != Abi.UNDEFINED) {
      throw new MpiError(
          ErrorClass.ARG, "the color " + color + " is negative, and not MPI_UNDEFINED");
    }
    int known = color == Abi.UNDEFINED ? SpecialRanks.UNDEFINED : color;
    return child(Construction.split(communicator, known, key));
  }

  @Nullable CComm splitByType(int type, int key, Hints hints) {
    CommState made = Hardware.split(communicator, type, key, hints);
    if (made != null) {
      made.hints().setAll(hints);
    }
    return child(made);
  }

  @Nullable CComm join(int leader, long bridge, int remoteLeader, int tag) {
    CommState between = communicator.rank() == leader ? of(bridge).communicator : null;
    return child(Construction.join(communicator, leader, between, remoteLeader, tag));
  }

  @Override
  @Nullable Boolean getPredefined(int keyval, long destination, boolean isForFortran) {
    long pointer;
    if (names(keyval, Abi.TAG_UB)) {
      pointer = Values.TAG_UB;
    } else if (names(keyval, Abi.HOST)) {
      pointer = Values.HOST;
    } else if (names(keyval, Abi.IO)) {
      pointer = Values.IO;
    } else if (names(keyval, Abi.WTIME_IS_GLOBAL)) {
      pointer = Values.WTIME_IS_GLOBAL;
    } else if (names(keyval, Abi.UNIVERSE_SIZE)) {
      pointer = Values.UNIVERSE_SIZE;
    } else if (names(keyval, Abi.APPNUM)) {
      pointer = Values.APPNUM;
    } else if (names(keyval, Abi.FT)) {
      pointer = Values.FT;
    } else if (names(keyval, Abi.LASTUSEDCODE)) {
      pointer = ErrorCodes.LAST_USED;
    } else {
      return null;
    }
    Native.setLong(destination, isForFortran ? Native.getInt(pointer) : pointer);
    return true;
  }

  /** Point to the predefined attributes. */
  private static final class Values {
    static final long TAG_UB = Native.constant(Integer.MAX_VALUE);
    static final long HOST = Native.constant(Abi.PROC_NULL);
    static final long IO = Native.constant(Abi.ANY_SOURCE);
    static final long WTIME_IS_GLOBAL = Native.constant(0);
    static final long UNIVERSE_SIZE = Native.constant(Session.current().universeSize());
    static final long FT =
        Native.constant(Session.current().engine().incidents().survivesRanks() ? 1 : 0);
    static final long APPNUM = Native.constant(Session.current().process().program());
  }
}
