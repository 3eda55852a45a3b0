package org.hawser.system.programs;

import static org.hawser.system.programs.Checks.refused;
import static org.hawser.system.programs.Checks.same;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.Status;
import mpi.UserFunction;
import mpi.Win;
import org.hawser.CTypes;

/**
 * The C types between unlike machines. Rank 0 must have a {@code long} of 32 bits, and rank 1 one
 * of 64 bits and a {@code long double} of IEEE quad.
 */
public final class Unlike {
  private static final long WIDE = 5_000_000_000L;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int size = world.getSize();
  private final int next = (rank + 1) % size;
  private final int previous = (rank + size - 1) % size;
  private final CValues own = new CValues(CTypes.machineWord());

  private Unlike() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Unlike checks = new Unlike();
    if (args[0].equals("fatal")) {
      checks.world.bcast(checks.own.longs(checks.rank == 1 ? WIDE : 0), 1, CTypes.LONG, 1);
    } else if (args[0].equals("send")) {
      checks.world.send(checks.own.longs(1, 2, -3), 3, CTypes.LONG, 0, 0);
      MPI.Finalize();
      return;
    }
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    checks.theWireHasTheSendersOrder();
    checks.structsAndTheirCounts();
    checks.longMessages(new Assassin(args[0]));
    checks.overflows();
    checks.packing();
    checks.collectives();
    checks.window();
    checks.file();
    System.out.println("passed");
    MPI.Finalize();
  }

  private void theWireHasTheSendersOrder() {
    int[] theirs = new int[1];
    world.sendRecv(
        new int[] {CTypes.machineWord()}, 1, MPI.INT, next, 0, theirs, 1, MPI.INT, previous, 0);
    IntBuffer[] sources = {
      IntBuffer.wrap(new int[] {0x01020304}), MPI.newIntBuffer(1).put(0, 0x01020304)
    };
    for (IntBuffer source : sources) {
      byte[] raw = new byte[4];
      world.sendRecv(source, 1, MPI.INT, next, 0, raw, 4, MPI.BYTE, previous, 0);
      same(ByteBuffer.wrap(raw).order(new CValues(theirs[0]).order()).getInt(), 0x01020304);
    }
    refused(MPI.ERR_TYPE, "holds", () -> world.send(new float[8], 1, CTypes.LONG_DOUBLE, next, 0));
  }

  private static Datatype struct() {
    Datatype[] members = {CTypes.BOOL, CTypes.LOGICAL, CTypes.LONG, CTypes.LONG_DOUBLE, MPI.SHORT};
    Datatype struct =
        Datatype.createStruct(new int[] {1, 1, 1, 1, 1}, new int[] {0, 4, 8, 16, 32}, members);
    Datatype padded = Datatype.createResized(struct, 0, 48);
    padded.commit();
    return padded;
  }

  private ByteBuffer records(int count, int seed) {
    ByteBuffer records = MPI.newByteBuffer(48 * count);
    for (int i = 0; i < count; i++) {
      records.put(48 * i, own.bool(i % 2)).put(48 * i + 4, own.logical(1 - i % 2));
      records
          .put(48 * i + 8, own.longs(-7L * i - seed))
          .put(48 * i + 16, own.longDouble(i + seed + 0.1));
      records.putShort(48 * i + 32, (short) (i + 256));
    }
    return records;
  }

  private void structsAndTheirCounts() {
    Datatype struct = struct();
    for (int distance = 1; distance < size; distance++) {
      int source = (rank + size - distance) % size;
      world.bSend(records(3, rank), 3, struct, (rank + distance) % size, 1);
      Status probed = world.probe(source, 1);
      ByteBuffer room = MPI.newByteBuffer(48 * 4);
      Status received = world.recv(room, 4, struct, source, 1);
      for (Status status : new Status[] {probed, received}) {
        same(status.getCount(struct), 3);
        same(status.getElements(struct), 15);
      }
      same(room.slice(0, 48 * 3), records(3, source));
    }
    world.send(own.longs(1, 2, 3), 3, CTypes.LONG, next, 2);
    Datatype pairs = Datatype.createContiguous(2, CTypes.LONG);
    Status probed = world.probe(previous, 2);
    same(probed.getCount(pairs), MPI.UNDEFINED);
    same(probed.getElements(pairs), 3);
    refused(
        MPI.ERR_TRUNCATE, "room", () -> world.recv(own.longs(0, 0), 2, CTypes.LONG, previous, 2));
  }

  /** They go in pieces that cut elements, and a victim's twin sends some of them again. */
  private void longMessages(Assassin assassin) throws Exception {
    int count = 12_000;
    ByteBuffer sent = records(count, rank);
    ByteBuffer expected = records(count, previous);
    for (int round = 0; round < 4; round++) {
      ByteBuffer room = MPI.newByteBuffer(48 * count);
      if (round == 2) {
        assassin.strike();
      }
      world.sendRecv(sent, count, struct(), next, 3, room, count, struct(), previous, 3);
      same(room, expected);
    }
    assassin.awaitDeath();
  }

  private void overflows() {
    if (rank == 1) {
      world.send(own.longs(1, WIDE), 2, CTypes.LONG, 0, 4);
      ByteBuffer largest =
          ByteBuffer.wrap(own.ordered(HexFormat.of().parseHex("7ffe" + "ff".repeat(14))));
      world.send(largest, 1, CTypes.LONG_DOUBLE, 0, 4);
    } else if (rank == 0) {
      refused(
          MPI.ERR_CONVERSION,
          "C_LONG 5000000000 from rank 1 overflows that of rank 0",
          () -> world.recv(own.longs(0, 0), 2, CTypes.LONG, 1, 4));
      Request request = world.iRecv(MPI.newByteBuffer(16), 1, CTypes.LONG_DOUBLE, 1, 4);
      refused(MPI.ERR_CONVERSION, "LONG_DOUBLE of about 2^16383 from rank 1", request::waitFor);
    }
  }

  private void packing() {
    byte[] packed = new byte[world.packSize(2, struct()) + world.packSize(1, MPI.INT)];
    int end =
        world.pack(
            new int[] {rank},
            1,
            MPI.INT,
            packed,
            world.pack(records(2, rank), 2, struct(), packed, 0));
    same(end, packed.length);
    ByteBuffer room = MPI.newByteBuffer(96);
    world.sendRecv(
        packed, world.packSize(2, struct()), MPI.PACKED, next, 5, room, 2, struct(), previous, 5);
    same(room, records(2, previous));

    byte[] typed = new byte[packed.length];
    world.sendRecv(records(2, rank + 1), 2, struct(), next, 5, typed, end, MPI.PACKED, previous, 5);
    world.unpack(typed, 0, room, 2, struct());
    same(room, records(2, previous + 1));

    world.sendRecv(packed, end, MPI.BYTE, next, 5, typed, end, MPI.PACKED, previous, 5);
    world.bcast(typed, end, MPI.PACKED, 2);
    int[] packer = new int[1];
    world.unpack(typed, world.unpack(typed, 0, room, 2, struct()), packer, 1, MPI.INT);
    same(room, records(2, 1));
    same(packer[0], 1);
  }

  private void collectives() {
    ByteBuffer all = MPI.newByteBuffer(48 * size);
    world.iAllGather(records(1, rank), 1, struct(), all, 1, struct()).waitFor();
    IntStream.range(0, size).forEach(i -> same(all.slice(48 * i, 48), records(1, i)));

    // Only the narrow machines fail, whichever ranks the value passes through.
    byte[] wide = own.longs(rank == 1 ? WIDE : 0);
    Runnable bcast = () -> world.bcast(wide, 1, CTypes.LONG, 1);
    if (own.longBytes() == 4) {
      refused(
          MPI.ERR_CONVERSION,
          "C_LONG 5000000000 from rank 1 overflows that of rank " + rank,
          bcast);
    } else {
      bcast.run();
      same(wide, own.longs(WIDE));
    }

    byte[] sum = own.longDouble(rank + 0.25);
    world.allReduce(sum, 1, CTypes.LONG_DOUBLE, MPI.SUM);
    same(sum, own.longDouble(size * (size - 1) / 2.0 + size * 0.25));
    byte[] any = own.logical(rank == 2 ? 1 : 0);
    world.allReduce(any, 1, CTypes.LOGICAL, MPI.LOR);
    same(any, own.logical(1));
    ByteBuffer best =
        MPI.newByteBuffer(16).put(0, own.longs(-Math.abs(rank - 1))).putInt(own.longBytes(), rank);
    world.allReduce(best, 1, CTypes.LONG_INT, MPI.MAXLOC);
    same(best.getInt(own.longBytes()), 1);

    byte[] digits = own.longs(1);
    world.allReduce(digits, 1, CTypes.LONG, new Op(new AddLongs(), true));
    same(digits, own.longs(size));
  }

  private final class AddLongs extends UserFunction {
    @Override
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
      inOut.put(0, own.longs(own.longAt(in) + own.longAt(inOut)));
    }
  }

  private void window() {
    int many = 5000;
    int unit = own.longBytes();
    ByteBuffer memory = MPI.newByteBuffer((4 + many) * unit);
    Win win = new Win(memory, memory.capacity(), unit, MPI.INFO_NULL, world);
    win.setErrhandler(MPI.ERRORS_RETURN);
    Datatype everyOther = Datatype.createVector(2, 1, 2, CTypes.LONG);
    everyOther.commit();
    ByteBuffer series =
        ByteBuffer.wrap(own.longs(IntStream.range(0, many).asLongStream().toArray()));
    win.fence(0);
    win.put(ByteBuffer.wrap(own.longs(-5, -6)), 2, CTypes.LONG, next, 0, 1, everyOther);
    win.put(series, many, CTypes.LONG, next, 4, many, CTypes.LONG);
    win.accumulate(
        ByteBuffer.wrap(own.longs(rank == 1 ? 0 : -1)),
        1,
        CTypes.LONG,
        1,
        1,
        1,
        CTypes.LONG,
        MPI.SUM);
    win.fence(0);
    same(memory.slice(0, 3 * unit), ByteBuffer.wrap(own.longs(-5, rank == 1 ? 1 - size : 0, -6)));
    win.fence(0);
    ByteBuffer fetched = MPI.newByteBuffer(many * unit);
    ByteBuffer old = MPI.newByteBuffer(unit);
    ByteBuffer swapped = MPI.newByteBuffer(unit);
    win.get(fetched, many, CTypes.LONG, previous, 4, many, CTypes.LONG);
    win.fetchAndOp(ByteBuffer.wrap(own.longs(2)), old, CTypes.LONG, next, 0, MPI.PROD);
    win.compareAndSwap(
        ByteBuffer.wrap(own.longs(9)),
        ByteBuffer.wrap(own.longs(-6)),
        swapped,
        CTypes.LONG,
        next,
        2);
    win.fence(0);
    same(fetched, series);
    same(new long[] {own.longAt(old), own.longAt(swapped)}, new long[] {-5, -6});
    same(memory.slice(0, 3 * unit), ByteBuffer.wrap(own.longs(-10, rank == 1 ? 1 - size : 0, 9)));
    if (rank == 1) {
      memory.put(3 * unit, own.longs(WIDE));
      refused(
          MPI.ERR_CONVERSION,
          "overflows that of rank 0",
          () -> win.put(memory.slice(3 * unit, unit), 1, CTypes.LONG, 0, 3, 1, CTypes.LONG));
    }
    win.fence(MPI.MODE_NOSUCCEED);
    if (rank == 0) {
      win.lock(MPI.LOCK_SHARED, 1, 0);
      win.get(old, 1, CTypes.LONG, 1, 3, 1, CTypes.LONG);
      refused(MPI.ERR_CONVERSION, "from rank 1 overflows", () -> win.unlock(1));
    }
    win.free();
  }

  private void file() throws Exception {
    File file = new File(world, "longs", MPI.MODE_CREATE | MPI.MODE_RDWR);
    Datatype column = Datatype.createVector(2, 1, size, CTypes.LONG);
    column.commit();
    file.setView(4L * rank, CTypes.LONG, column, "external32");
    same(file.writeAll(own.longs(rank, -rank), 2, CTypes.LONG).getCount(CTypes.LONG), 2);
    if (rank == 1) {
      refused(
          MPI.ERR_CONVERSION,
          "overflows that of external32",
          () -> file.writeAt(0, own.longs(WIDE), 1, CTypes.LONG));
    }
    file.setView(8L * size, MPI.BYTE, MPI.BYTE, "external32");
    file.writeAtAll(27L * rank, records(1, rank), 1, struct());
    file.sync();
    ByteBuffer room = MPI.newByteBuffer(48);
    same(file.readAtAll(27L * next, room, 1, struct()).getCount(struct()), 1);
    same(room, records(1, next));
    file.close();
    ByteBuffer stored =
        ByteBuffer.wrap(Files.readAllBytes(Path.of("longs"))).order(ByteOrder.BIG_ENDIAN);
    same(stored.capacity(), (8 + 27) * size);
    same(
        new int[] {stored.getInt(4 * next), stored.getInt(4 * (size + next))},
        new int[] {next, -next});
  }
}
