package org.hawser.internal.bindings.c;

import static java.util.Objects.requireNonNull;

import org.hawser.internal.core.comm.RankGroup;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Loan;
import org.hawser.internal.core.window.Window;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.memory.CFunctions;
import org.hawser.internal.recording.Calls;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * Java's side of the library's {@code shortcuts.h}: it vouches for handles, and lends the rings.
 */
final class Shortcuts implements Loan.Borrower {
  // The words of struct board.
  private static final int LOAN = 0;
  private static final int FREES = 1;
  private static final int SYNCHRONIZATIONS = 2;
  private static final int HELD = 3;
  private static final long IN_ENGINE = 0;

  private static volatile @Nullable Shortcuts open;

  final Plans plans;
  final HeldRequests held;

  private final Engine engine;
  private final Loan loan;
  private final Thread borrower = Thread.currentThread();
  private final long board;
  private final long stop;

  private Shortcuts(Engine engine, Loan loan, long board, long stop) {
    this.engine = engine;
    this.loan = loan;
    this.board = board;
    this.stop = stop;
    this.plans = new Plans(loan);
    this.held = new HeldRequests(board + (long) Long.BYTES * HELD, plans);
  }

  /** Returns the size of the loan's table, or 0 if every call must come to Java. */
  static long open(long board, long stop) {
    Session session = Session.current();
    Loan loan = session.engine().newLoan();
    if (loan.largestMessage() < 0
        || System.getenv(Calls.VARIABLE) != null
        || session.process().watchesBarriers()) {
      return 0;
    }
    open = new Shortcuts(session.engine(), loan, board, stop);
    return loan.tableBytes();
  }

  static Shortcuts opened() {
    return requireNonNull(open);
  }

  /** The request of a handle that the library has made, or null if it has made none such. */
  static @Nullable CRequest findRequest(long handle) {
    Shortcuts shortcuts = open;
    if (shortcuts == null || !HeldRequests.isOne(handle)) {
      return null;
    }
    shortcuts.endLoan();
    return shortcuts.held.find(handle);
  }

  /** Comes before a communicator or a datatype loses its handle. */
  static void beforeFree() {
    PackPatterns.outdate();
    Shortcuts shortcuts = open;
    if (shortcuts != null) {
      shortcuts.engine.exclusively(() -> shortcuts.count(FREES));
    }
  }

  /** Comes before a call that opens or closes an epoch. */
  static void beforeSynchronization() {
    Shortcuts shortcuts = open;
    if (shortcuts != null) {
      shortcuts.count(SYNCHRONIZATIONS);
    }
  }

  boolean lend(long table) {
    boolean[] isLent = {false};
    engine.exclusively(() ->
        isLent[0] =
            held.isEmpty() && loan.begin(Native.ALL.asSlice(table, loan.tableBytes()), this));
    return isLent[0];
  }

  /** To enter the engine does that. */
  void endLoan() {
    engine.exclusively(() -> {});
  }

  @Override
  public void stop() {
    if (Thread.currentThread().equals(borrower)) {
      Native.setWords(board + (long) Long.BYTES * LOAN, IN_ENGINE);
    } else {
      CFunctions.call(stop);
    }
  }

  @Override
  public void handOver() {
    held.takeOver();
  }

  /** Writes the context and the number of peers, and the peers' engine ranks. */
  static void describeComm(long handle, long facts, long ranks) {
    CComm comm = CComm.find(handle);
    if (comm == null) {
      return;
    }
    RankGroup peers = comm.communicator.peers();
    int jobSize = Session.current().engine().size();
    for (int rank = 0; rank < peers.size(); rank++) {
      if (rank >= jobSize || peers.engineRank(rank) >= jobSize) {
        return;
      }
      Native.setInt(ranks + (long) Integer.BYTES * rank, peers.engineRank(rank));
    }
    Native.setWords(facts, comm.communicator.context(), peers.size());
  }

  /** Writes the size and the machine word of a datatype whose items are sent as they lie. */
  static void describeType(long handle, long facts) {
    CDatatype type = CDatatype.find(handle);
    Layout layout = type == null || !type.isCommitted() ? null : type.map.layout();
    if (layout != null && layout.isContiguous() && !layout.isPacked()) {
      Native.setWords(facts, layout.type().size(), layout.machineWord());
    }
  }

  /** 0 for a handle that is not predefined. */
  static long predefinedSize(long handle) {
    CDatatype type = CDatatype.find(handle);
    return type != null && type.recipe.isPredefined() ? type.map.size() : 0;
  }

  /** Writes the last words of {@code struct target}. */
  static void describeTarget(long handle, int rank, long facts) {
    CWin win = CWin.find(handle);
    if (win == null || !win.core.window().isMapped()) {
      return;
    }
    Window.OpenTarget target = win.core.window().openTarget(rank);
    if (target == null) {
      Native.setWords(facts, 1);
    } else {
      Native.setWords(
          facts,
          1,
          target.memory().address(),
          target.memory().byteSize(),
          target.unit(),
          target.isPassive() ? 1 : 0);
    }
  }

  /** Only a change matters, so two threads may well count as one. */
  private void count(int word) {
    long address = board + (long) Long.BYTES * word;
    Native.setLong(address, Native.getLong(address) + 1);
  }
}
