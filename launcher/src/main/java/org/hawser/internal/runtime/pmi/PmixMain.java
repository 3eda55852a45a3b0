package org.hawser.internal.runtime.pmi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.hawser.internal.pmi.Libpmix;
import org.hawser.internal.pmi.PmixInfos;
import org.hawser.internal.runtime.pmi.PmiEvent.Fence;
import org.hawser.internal.runtime.pmi.PmixMessage.DeregisterJob;
import org.hawser.internal.runtime.pmi.PmixMessage.JobRefused;
import org.hawser.internal.runtime.pmi.PmixMessage.JobRegistered;
import org.hawser.internal.runtime.pmi.PmixMessage.PmixUpcall;
import org.hawser.internal.runtime.pmi.PmixMessage.RegisterJob;
import org.hawser.internal.runtime.pmi.PmixMessage.UpcallAnswer;
import org.jspecify.annotations.Nullable;

/**
 * The process of a {@link PmixDaemon}: passes messages between its standard streams and libpmix.
 */
public final class PmixMain {
  /** A call of libpmix's that has not been answered. */
  private record OpenUpcall(String job, boolean isFence, long function, long argument) {}

  private static final int SUCCESS = 0;
  private static final int NOT_SUPPORTED = -47;

  /** Places in {@code pmix_server_module_t}, which later versions only lengthen. */
  private static final int MODULE_SLOTS = 64;

  private static final Map<String, Integer> SLOT_BY_UPCALL =
      Map.of(
          "onConnected",
          0,
          "onFinalized",
          1,
          "onAbort",
          2,
          "onFence",
          3,
          "onSpawn",
          8,
          "onJobControl",
          19);

  private final OutputStream out;
  private final Libpmix pmix = new Libpmix(System.getenv());
  private final String hostName = pmix.hostName();
  private final AtomicInteger tickets = new AtomicInteger();
  private final Map<Integer, OpenUpcall> waiting = new ConcurrentHashMap<>();

  private PmixMain(OutputStream out, String directory) throws IOException {
    this.out = out;
    MemorySegment module = Arena.global().allocate(ADDRESS, MODULE_SLOTS);
    for (Map.Entry<String, Integer> slot : SLOT_BY_UPCALL.entrySet()) {
      module.setAtIndex(ADDRESS, slot.getValue(), upcall(new Upcalls(), slot.getKey()));
    }
    PmixInfos infos = new PmixInfos(Arena.global());
    infos.text("pmix.srvr.tmpdir", directory).text("pmix.sys.tmpdir", directory);
    infos.text("pmix.hname", hostName).text("pmix.srv.nspace", "hawser").rank("pmix.srv.rank", 0);
    pmix.check("PMIx_server_init", module, infos.toArray(), infos.count());
  }

  public static void main(String[] arguments) {
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    DataInputStream in = new DataInputStream(System.in);
    try {
      PmixMain server = new PmixMain(out, arguments[0]);
      while (true) {
        server.obey(PmixMessage.readFrom(in));
      }
    } catch (IOException e) {
      System.err.println(e.getMessage());
    } finally {
      Runtime.getRuntime().halt(1); // libpmix's threads must not keep an orphan alive.
    }
  }

  private void obey(PmixMessage message) throws IOException {
    switch (message) {
      case RegisterJob order -> register(order).writeTo(out);
      case UpcallAnswer answer -> answer(waiting.remove(answer.ticket()), answer.data());
      case DeregisterJob(String job) -> {
        waiting.values().removeIf(call -> call.job().equals(job));
        try (Arena arena = Arena.ofConfined()) {
          pmix.call("PMIx_server_deregister_nspace", Libpmix.process(job, 0, arena), NULL, NULL);
        }
      }
      default -> throw new ProtocolException("an unexpected " + message.getClass().getSimpleName());
    }
  }

  private void answer(@Nullable OpenUpcall call, byte[] data) throws IOException {
    if (call != null && call.function() != 0) {
      if (call.isFence()) {
        pmix.completeFence(call.function(), call.argument(), data);
      } else {
        pmix.callAt(call.function(), SUCCESS, call.argument());
      }
    }
  }

  private PmixMessage register(RegisterJob order) {
    List<Map<String, String>> variables = new ArrayList<>();
    try (Arena arena = Arena.ofConfined()) {
      int[] local = order.layout().ranksAt(order.host());
      PmixInfos infos = describe(order, arena);
      MemorySegment job = Libpmix.process(order.job(), 0, arena);
      pmix.check(
          "PMIx_server_register_nspace",
          job,
          local.length,
          infos.toArray(),
          infos.count(),
          NULL,
          NULL);
      for (int rank : local) {
        variables.add(pmix.admit(Libpmix.process(order.job(), rank, arena)));
      }
      return new JobRegistered(order.job(), variables);
    } catch (IOException e) {
      return new JobRefused(order.job(), String.valueOf(e.getMessage()));
    }
  }

  private PmixInfos describe(RegisterJob order, Arena arena) {
    PmiJobLayout layout = order.layout();
    int ownHost = order.host();
    StringJoiner names = new StringJoiner(",", "raw:", "");
    StringJoiner ranksByHost = new StringJoiner(";", "raw:", "");
    for (int host = 0; host < layout.hosts().size(); host++) {
      // libpmix finds its own host by name, whatever the user has called it or another.
      String name = layout.hosts().get(host);
      boolean clashes = (name + ".").startsWith(hostName + ".");
      names.add(host == ownHost ? hostName : clashes ? "other-" + name : name);
      ranksByHost.add(listOf(layout.ranksAt(host)));
    }
    int[] local = layout.ranksAt(ownHost);
    int[] programs = layout.programByRank();
    PmixInfos infos = new PmixInfos(arena).text("pmix.jobid", order.job());
    infos.number("pmix.job.size", layout.ranks()).number("pmix.univ.size", layout.ranks());
    infos.number("pmix.max.size", layout.ranks());
    infos.number("pmix.job.napps", programs[programs.length - 1] + 1);
    infos.text("pmix.nmap", names.toString()).text("pmix.pmap", ranksByHost.toString());
    infos.number("pmix.local.size", local.length).text("pmix.lpeers", listOf(local));
    infos.text("pmix.tmpdir", order.directory()).text("pmix.nsdir", order.directory());
    infos.flag("pmix.tdir.rmclean");
    int[] onHost = new int[layout.hosts().size()];
    for (int rank = 0; rank < layout.ranks(); rank++) {
      int host = layout.hostByRank()[rank];
      PmixInfos own = new PmixInfos(arena).rank("pmix.rank", rank).rank("pmix.grank", rank);
      own.number("pmix.appnum", programs[rank]).number("pmix.nodeid", host);
      own.small("pmix.lrank", onHost[host]).small("pmix.nrank", onHost[host]++);
      infos.nest("pmix.pdata", own);
    }
    return infos;
  }

  /** A C function that calls {@code target}'s method of that name. */
  @SuppressWarnings("restricted") // libpmix must call back.
  private static MemorySegment upcall(Object target, String name) {
    for (Method method : target.getClass().getDeclaredMethods()) {
      if (method.getName().equals(name)) {
        MemoryLayout[] layouts = new MemoryLayout[method.getParameterCount()];
        Arrays.setAll(
            layouts, i -> method.getParameterTypes()[i] == int.class ? JAVA_INT : JAVA_LONG);
        try {
          MethodHandle bound = MethodHandles.lookup().unreflect(method).bindTo(target);
          FunctionDescriptor signature = FunctionDescriptor.of(JAVA_INT, layouts);
          return Linker.nativeLinker().upcallStub(bound, signature, Arena.global());
        } catch (IllegalAccessException e) {
          throw new IllegalArgumentException(name, e);
        }
      }
    }
    throw new IllegalArgumentException(name);
  }

  private static String listOf(int[] ranks) {
    return Arrays.toString(ranks).replaceAll("[\\[\\] ]", "");
  }

  /** libpmix calls these on a thread of its own. Addresses are 64-bit numbers. */
  @SuppressWarnings("unused") // They are found by name, and C decides their parameters.
  final class Upcalls {
    int onConnected(long process, long object, long function, long argument) {
      return forward(new PmiEvent.Joined(), process, function, argument);
    }

    int onFinalized(long process, long object, long function, long argument) {
      return forward(new PmiEvent.Left(), process, function, argument);
    }

    int onAbort(
        long process,
        long object,
        int code,
        long text,
        long victims,
        long count,
        long function,
        long argument) {
      return forward(new PmiEvent.Aborted(code), process, function, argument);
    }

    int onFence(
        long processes,
        long count,
        long infos,
        long infoCount,
        long data,
        long size,
        long function,
        long argument) {
      TreeSet<Integer> ranks = new TreeSet<>();
      for (int i = 0; i < count; i++) {
        ranks.add(Libpmix.rankOf(processes, i));
      }
      if (ranks.isEmpty() || size > PmiEvent.MAX_FENCE_BYTES) {
        return NOT_SUPPORTED;
      }
      // The wildcard is a negative number.
      int[] list = ranks.first() < 0 ? new int[0] : ranks.stream().mapToInt(rank -> rank).toArray();
      return forward(new Fence(list, Libpmix.bytes(data, size)), processes, function, argument);
    }

    /** It gets no answer, since the job ends. */
    int onSpawn(
        long process,
        long infos,
        long infoCount,
        long programs,
        long count,
        long function,
        long argument) {
      return forward(
          new PmiEvent.Broken(PmiEvent.Broken.SPAWN + ", once hawser cc has built it"),
          process,
          0,
          0);
    }

    /** libpmix removes the files that a rank registers for that only if this exists. */
    int onJobControl(
        long process,
        long targets,
        long count,
        long infos,
        long infoCount,
        long function,
        long argument) {
      return NOT_SUPPORTED;
    }

    private int forward(PmiEvent event, long process, long function, long argument) {
      String job = Libpmix.jobOf(process);
      int ticket = tickets.incrementAndGet();
      waiting.put(ticket, new OpenUpcall(job, event instanceof Fence, function, argument));
      try {
        new PmixUpcall(job, ticket, Libpmix.rankOf(process, 0), event).writeTo(out);
      } catch (IOException e) {
        Runtime.getRuntime().halt(1);
      }
      return SUCCESS;
    }
  }
}
