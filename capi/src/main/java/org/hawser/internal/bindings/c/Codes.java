package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.Comparison;
import org.hawser.internal.core.comm.SpecialRanks;
import org.hawser.internal.core.file.AccessMode;
import org.hawser.internal.core.file.Whence;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.window.WindowHandle;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;

/** Translates between the numbers of the program's interface and those of the engine. */
final class Codes {
  /** Each of these has pairs: the interface's number, and then the engine's. */
  private static final int[] THREAD_LEVELS = {
    Abi.THREAD_SINGLE, Session.THREAD_SINGLE,
    Abi.THREAD_FUNNELED, Session.THREAD_FUNNELED,
    Abi.THREAD_SERIALIZED, Session.THREAD_SERIALIZED,
    Abi.THREAD_MULTIPLE, Session.THREAD_MULTIPLE
  };

  private static final int[] ASSERTIONS = {
    Abi.MODE_NOCHECK, WindowHandle.NO_CHECK,
    Abi.MODE_NOSTORE, WindowHandle.NO_STORE,
    Abi.MODE_NOPUT, WindowHandle.NO_PUT,
    Abi.MODE_NOPRECEDE, WindowHandle.NO_PRECEDE,
    Abi.MODE_NOSUCCEED, WindowHandle.NO_SUCCEED
  };

  private static final int[] FILE_MODES = {
    Abi.MODE_CREATE, AccessMode.CREATE,
    Abi.MODE_RDONLY, AccessMode.READ_ONLY,
    Abi.MODE_WRONLY, AccessMode.WRITE_ONLY,
    Abi.MODE_RDWR, AccessMode.READ_WRITE,
    Abi.MODE_DELETE_ON_CLOSE, AccessMode.DELETE_ON_CLOSE,
    Abi.MODE_UNIQUE_OPEN, AccessMode.UNIQUE_OPEN,
    Abi.MODE_EXCL, AccessMode.EXCLUSIVE,
    Abi.MODE_APPEND, AccessMode.APPEND,
    Abi.MODE_SEQUENTIAL, AccessMode.SEQUENTIAL
  };

  private static final int OUTER = 0;
  private static final int INNER = 1;

  private Codes() {}

  static int peerOf(int rank) {
    if (rank >= 0) {
      return rank;
    } else if (rank != Abi.PROC_NULL && rank != Abi.ANY_SOURCE) {
      throw new MpiError(ErrorClass.RANK, rank + " is not a rank");
    }
    return rank == Abi.PROC_NULL ? SpecialRanks.PROC_NULL : Engine.ANY_SOURCE;
  }

  static int rootOf(int root) {
    if (root < 0 && root != Abi.ROOT && root != Abi.PROC_NULL) {
      throw new MpiError(ErrorClass.ROOT, "the root " + root + " is not a rank");
    }
    return root == Abi.ROOT ? SpecialRanks.ROOT : peerOf(root);
  }

  static int ofRank(int rank) {
    if (rank >= 0) {
      return rank;
    } else if (rank == SpecialRanks.UNDEFINED) {
      return Abi.UNDEFINED;
    }
    return rank == SpecialRanks.PROC_NULL ? Abi.PROC_NULL : Abi.ANY_SOURCE;
  }

  static int tagOf(int tag) {
    if (tag < 0 && tag != Abi.ANY_TAG) {
      throw new MpiError(ErrorClass.TAG, "the tag " + tag + " is negative, and not MPI_ANY_TAG");
    }
    return tag < 0 ? Engine.ANY_TAG : tag;
  }

  static int ofTag(int tag) {
    return tag < 0 ? Abi.ANY_TAG : tag;
  }

  static int ofLikeness(Comparison likeness) {
    return switch (likeness) {
      case IDENTICAL -> Abi.IDENT;
      case CONGRUENT -> Abi.CONGRUENT;
      case SIMILAR -> Abi.SIMILAR;
      case UNEQUAL -> Abi.UNEQUAL;
    };
  }

  static int threadLevelOf(int level) {
    return translateLevel(level, OUTER);
  }

  static int ofThreadLevel(int level) {
    return translateLevel(level, INNER);
  }

  static int lockTypeOf(int type) {
    if (type != Abi.LOCK_SHARED && type != Abi.LOCK_EXCLUSIVE) {
      throw new MpiError(
          ErrorClass.LOCKTYPE, "the lock type is " + type + ", not LOCK_SHARED or LOCK_EXCLUSIVE");
    }
    return type == Abi.LOCK_SHARED ? WindowHandle.LOCK_SHARED : WindowHandle.LOCK_EXCLUSIVE;
  }

  static int assertionsOf(int bits) {
    int known = translateBits(bits, ASSERTIONS, OUTER);
    if (Integer.bitCount(known) != Integer.bitCount(bits)) {
      throw new MpiError(ErrorClass.ASSERT, bits + " has bits that are no assertion");
    }
    return known;
  }

  /** Bits that are no mode stay, so that the engine can fail the call on all ranks. */
  static int fileModeOf(int bits) {
    return translateBits(bits, FILE_MODES, OUTER) | (bits & -2 * AccessMode.SEQUENTIAL);
  }

  static int ofFileMode(int bits) {
    return translateBits(bits, FILE_MODES, INNER);
  }

  static Whence whenceOf(int code) {
    if (code == Abi.SEEK_SET) {
      return Whence.START;
    } else if (code != Abi.SEEK_CUR && code != Abi.SEEK_END) {
      throw new MpiError(
          ErrorClass.ARG, "whence is " + code + ", not SEEK_SET, SEEK_CUR or SEEK_END");
    }
    return code == Abi.SEEK_CUR ? Whence.CURRENT : Whence.END;
  }

  private static int translateLevel(int level, int from) {
    for (int i = from; i < THREAD_LEVELS.length; i += 2) {
      if (THREAD_LEVELS[i] == level) {
        return THREAD_LEVELS[i ^ 1];
      }
    }
    throw new MpiError(ErrorClass.ARG, level + " is not a thread level");
  }

  private static int translateBits(int bits, int[] pairs, int from) {
    int translated = 0;
    for (int i = from; i < pairs.length; i += 2) {
      translated |= (bits & pairs[i]) == 0 ? 0 : pairs[i ^ 1];
    }
    return translated;
  }
}
