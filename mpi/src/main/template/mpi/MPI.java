package mpi;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.hawser.internal.core.comm.DetachedSends;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.core.comm.RankGroup;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.comm.SpecialRanks;
import org.hawser.internal.core.file.FileHandle;
import org.hawser.internal.core.file.Whence;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.window.WindowHandle;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.process.ProgramClock;
import org.hawser.internal.session.DialectBridge;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/** MPI's constants, its start and its end. */
public final class MPI {
  public static final int VERSION = 3;
  public static final int SUBVERSION = 1;

  public static final int THREAD_SINGLE = Session.THREAD_SINGLE;
  public static final int THREAD_FUNNELED = Session.THREAD_FUNNELED;
  public static final int THREAD_SERIALIZED = Session.THREAD_SERIALIZED;
  public static final int THREAD_MULTIPLE = Session.THREAD_MULTIPLE;

  public static final int ANY_SOURCE = Engine.ANY_SOURCE;
  public static final int ANY_TAG = Engine.ANY_TAG;
  public static final int PROC_NULL = SpecialRanks.PROC_NULL;
  public static final int ROOT = SpecialRanks.ROOT;
  public static final int UNDEFINED = SpecialRanks.UNDEFINED;

  // Class files compiled against MPJ Express hold these four values.
  public static final int IDENT = 0;
  public static final int SIMILAR = 1;
  public static final int UNEQUAL = 2;
  public static final int CONGRUENT = 3;

  public static final int GRAPH = 1;
  public static final int CART = 2;
  public static final int DIST_GRAPH = 3;

  // The keys of predefined attributes.
  public static final int KEYVAL_INVALID = -1;
  public static final int TAG_UB = 0;
  public static final int HOST = 1;
  public static final int IO = 2;
  public static final int WTIME_IS_GLOBAL = 3;
  public static final int APPNUM = 4;
  public static final int LASTUSEDCODE = 5;
  public static final int UNIVERSE_SIZE = 6;
  public static final int WIN_BASE = 7;
  public static final int WIN_SIZE = 8;
  public static final int WIN_DISP_UNIT = 9;

  public static final int BSEND_OVERHEAD = DetachedSends.OVERHEAD_BYTES;
  public static final int SEND_OVERHEAD = 0;
  public static final int RECV_OVERHEAD = 0;
  public static final int MAX_OBJECT_NAME = 128;
  public static final int MAX_PORT_NAME = 1024;
  public static final int MAX_DATAREP_STRING = 128;
  public static final int MAX_INFO_KEY = Hints.LONGEST_KEY;
  public static final int MAX_INFO_VAL = Hints.LONGEST_VALUE;
  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

  public static final int ORDER_C = 0;
  public static final int ORDER_FORTRAN = 1;
  public static final int DISTRIBUTE_BLOCK = 0;
  public static final int DISTRIBUTE_CYCLIC = 1;
  public static final int DISTRIBUTE_NONE = 2;
  public static final int DISTRIBUTE_DFLT_DARG = -1;

  // Files and windows, numbered as in MPICH's binary interface.
  public static final int MODE_CREATE = 1;
  public static final int MODE_RDONLY = 2;
  public static final int MODE_WRONLY = 4;
  public static final int MODE_RDWR = 8;
  public static final int MODE_DELETE_ON_CLOSE = 16;
  public static final int MODE_UNIQUE_OPEN = 32;
  public static final int MODE_EXCL = 64;
  public static final int MODE_APPEND = 128;
  public static final int MODE_SEQUENTIAL = 256;
  public static final int DISPLACEMENT_CURRENT = FileHandle.DISPLACEMENT_CURRENT;
  public static final int SEEK_SET = Whence.SEEK_SET;
  public static final int SEEK_CUR = Whence.SEEK_CUR;
  public static final int SEEK_END = Whence.SEEK_END;
  public static final int MODE_NOCHECK = WindowHandle.NO_CHECK;
  public static final int MODE_NOSTORE = WindowHandle.NO_STORE;
  public static final int MODE_NOPUT = WindowHandle.NO_PUT;
  public static final int MODE_NOPRECEDE = WindowHandle.NO_PRECEDE;
  public static final int MODE_NOSUCCEED = WindowHandle.NO_SUCCEED;
  public static final int LOCK_EXCLUSIVE = WindowHandle.LOCK_EXCLUSIVE;
  public static final int LOCK_SHARED = WindowHandle.LOCK_SHARED;

  public static final int SUCCESS = 0;
  // The other error classes are added here, from ErrorClass.
  public static final int ERR_SYSRESOURCE = 78;

  /** The last class of MPI 3.1. Those of fault-tolerant MPI lie above it. */
  public static final int ERR_LASTCODE = 78;

  public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
  public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;
  public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

  public static final Datatype DATATYPE_NULL =
      new Datatype("MPI_DATATYPE_NULL", null, Primitive.BYTE, false);
  public static final Datatype NULL = DATATYPE_NULL;
  public static final Datatype BYTE = predefined("MPI_BYTE", Types.BYTE, Primitive.BYTE);
  public static final Datatype CHAR = predefined("MPI_CHAR", Types.CHAR, Primitive.CHAR);
  public static final Datatype SHORT = predefined("MPI_SHORT", Types.SHORT, Primitive.SHORT);
  public static final Datatype BOOLEAN =
      predefined("MPI_BOOLEAN", Types.BOOLEAN, Primitive.BOOLEAN);
  public static final Datatype INT = predefined("MPI_INT", Types.INT, Primitive.INT);
  public static final Datatype LONG = predefined("MPI_LONG", Types.LONG, Primitive.LONG);
  public static final Datatype FLOAT = predefined("MPI_FLOAT", Types.FLOAT, Primitive.FLOAT);
  public static final Datatype DOUBLE = predefined("MPI_DOUBLE", Types.DOUBLE, Primitive.DOUBLE);
  public static final Datatype PACKED = predefined("MPI_PACKED", Types.PACKED, Primitive.BYTE);
  public static final Datatype FLOAT_COMPLEX =
      predefined("MPI_FLOAT_COMPLEX", Types.FLOAT_COMPLEX, Primitive.FLOAT);
  public static final Datatype DOUBLE_COMPLEX =
      predefined("MPI_DOUBLE_COMPLEX", Types.DOUBLE_COMPLEX, Primitive.DOUBLE);
  public static final Datatype INT2 = predefined("MPI_INT2", Types.INT2, Primitive.BYTE);
  public static final Datatype SHORT_INT =
      predefined("MPI_SHORT_INT", Types.SHORT_INT, Primitive.BYTE);
  public static final Datatype LONG_INT =
      predefined("MPI_LONG_INT", Types.LONG_INT, Primitive.BYTE);
  public static final Datatype FLOAT_INT =
      predefined("MPI_FLOAT_INT", Types.FLOAT_INT, Primitive.BYTE);
  public static final Datatype DOUBLE_INT =
      predefined("MPI_DOUBLE_INT", Types.DOUBLE_INT, Primitive.BYTE);
  public static final Datatype SHORT2 = predefined("MPI_SHORT2", Types.SHORT2, Primitive.SHORT);
  public static final Datatype LONG2 = predefined("MPI_LONG2", Types.LONG2, Primitive.LONG);
  public static final Datatype FLOAT2 = predefined("MPI_FLOAT2", Types.FLOAT2, Primitive.FLOAT);
  public static final Datatype DOUBLE2 = predefined("MPI_DOUBLE2", Types.DOUBLE2, Primitive.DOUBLE);
  public static final Datatype LB = predefined("MPI_LB", Types.LB, Primitive.BYTE);
  public static final Datatype UB = predefined("MPI_UB", Types.UB, Primitive.BYTE);

  /** The elements of an array of serializable objects, such as the rows of a matrix. */
  public static final Datatype OBJECT =
      new Datatype("MPI_OBJECT", Types.BYTE, Primitive.BYTE, true);

  public static final Int2 int2 = new Int2();
  public static final ShortInt shortInt = new ShortInt();
  public static final LongInt longInt = new LongInt();
  public static final FloatInt floatInt = new FloatInt();
  public static final DoubleInt doubleInt = new DoubleInt();

  public static final Op MAX = new Op(PredefinedOp.MAX, PredefinedOp.UNSIGNED_MAX);
  public static final Op MIN = new Op(PredefinedOp.MIN, PredefinedOp.UNSIGNED_MIN);
  public static final Op SUM = new Op(PredefinedOp.SUM);
  public static final Op PROD = new Op(PredefinedOp.PROD);
  public static final Op LAND = new Op(PredefinedOp.LAND);
  public static final Op LOR = new Op(PredefinedOp.LOR);
  public static final Op LXOR = new Op(PredefinedOp.LXOR);
  public static final Op BAND = new Op(PredefinedOp.BAND);
  public static final Op BOR = new Op(PredefinedOp.BOR);
  public static final Op BXOR = new Op(PredefinedOp.BXOR);
  public static final Op MINLOC = new Op(PredefinedOp.MINLOC);
  public static final Op MAXLOC = new Op(PredefinedOp.MAXLOC);
  public static final Op REPLACE = new Op(PredefinedOp.REPLACE);
  public static final Op NO_OP = new Op(PredefinedOp.NO_OP);

  public static final Intracomm COMM_WORLD = new Intracomm(null, Session.current().worldErrors());
  public static final Intracomm COMM_SELF = new Intracomm(null, ErrorScope.fatal());

  /** Null, as the mpiJava dialect's calls return for no communicator. */
  public static final @Nullable Comm COMM_NULL = null;

  public static final @Nullable Group GROUP_NULL = null;
  public static final Group GROUP_EMPTY = new Group(RankGroup.EMPTY);
  public static final Request REQUEST_NULL =
      new Request(new RequestState(null), Session.current().worldErrors());
  public static final Status EMPTY_STATUS = new Status();
  public static final Info INFO_NULL = new Info(null);
  public static final Info INFO_ENV = new Info(null, true);

  /** The number of arguments that {@code mpjrun.sh} has put before the program's own. */
  private static final String ADDED_ARGUMENTS = "hawser.mpjArguments";

  /** Lets a program call {@code Init} after {@code Finalize}, as MPJ Express does. */
  private static final String INIT_AGAIN = "hawser.initAgain";

  private static final double SECONDS_PER_NANO = 1e-9;

  private static volatile byte @Nullable [] attached;

  /** Programs extend nothing here, but both dialects have the constructor. */
  public MPI() {}

  public static Version getVersion() {
    return new Version();
  }

  public static String getLibVersion() {
    String version = MPI.class.getPackage().getImplementationVersion();
    return version == null ? "Hawser" : "Hawser " + version;
  }

  /** A direct buffer in native byte order. */
  public static ByteBuffer newByteBuffer(int capacity) {
    return DirectBuffers.allocate(capacity, Byte.BYTES);
  }

  /** A view from {@code offset} to the capacity, whatever the position and the limit. */
  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice().order(BufferOrder.ORDER);
  }

  public static ByteBuffer slice(byte[] buf, int offset) {
    return slice(ByteBuffer.wrap(buf), offset);
  }

  // Repeat for $type: char, short, int, long, float, double
  /** A direct buffer in native byte order. */
  public static java.nio.$TypeBuffer new$TypeBuffer(int capacity) {
    return DirectBuffers.allocate(capacity, $Box.BYTES).as$TypeBuffer();
  }

  /** A view from {@code offset} to the capacity, whatever the position and the limit. */
  public static java.nio.$TypeBuffer slice(java.nio.$TypeBuffer buf, int offset) {
    return buf.duplicate().clear().position(offset).slice();
  }

  public static java.nio.$TypeBuffer slice($type[] buf, int offset) {
    return slice(java.nio.$TypeBuffer.wrap(buf), offset);
  }

  // End of repeat.

  private static int begin(int required) {
    Session session = Session.current();
    if (session.isFinalized() && !mayInitAgain()) {
      throw new MpiError(
          ErrorClass.OTHER,
          "MPI cannot be initialized again after Finalize, unless the job is run with mpjrun.sh"
              + (" or with -D" + INIT_AGAIN + "=true"));
    }
    int granted = session.begin(required);
    COMM_WORLD.communicator = session.world().everyone();
    COMM_SELF.communicator = session.world().self();
    DialectBridge.install(new IntracommBridge());
    return granted;
  }

  private static void beginUnasked() {
    begin(THREAD_SERIALIZED);
    Session.current().allowThreadsIfFree();
  }

  private static void end() {
    if (mayInitAgain()) {
      Session.current().suspend();
    } else {
      Session.current().end();
    }
    attached = null;
  }

  private static boolean mayInitAgain() {
    return Boolean.getBoolean(INIT_AGAIN) || Integer.getInteger(ADDED_ARGUMENTS, 0) > 0;
  }

  private static long nanoTime() {
    Session session = Session.current();
    return session.isRunning() ? session.engine().nanoTime() : ProgramClock.nanoTime();
  }

  private static void profilingControl(int level) {
    if (Session.current().isRunning()) {
      Session.current().process().profilingControl(level);
    }
  }

  /** {@code array} is what a detach gives back. */
  private static void attach(int bytes, byte @Nullable [] array) {
    Session.current().world().detachedSends().ofProcess().attach(0, bytes);
    attached = array;
  }

  private static byte @Nullable [] detach() {
    byte[] array = attached;
    Session.current().world().detachedSends().ofProcess().detach();
    attached = null;
    return array;
  }

  private static String[] ownArguments(String @Nullable [] args) {
    if (args == null) {
      return new String[0];
    }
    int added = Integer.getInteger(ADDED_ARGUMENTS, 0);
    return added <= 0 || args.length < added ? args : Arrays.copyOfRange(args, added, args.length);
  }

  private static Datatype predefined(String name, TypeMap map, Primitive base) {
    return new Datatype(name, map, base, false);
  }
}
