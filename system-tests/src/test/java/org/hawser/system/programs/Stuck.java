package org.hawser.system.programs;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import org.hawser.internal.job.JavaSignals;
import org.hawser.system.time.Delay;

/** Programs that deadlock, and some that only look as if they did. */
public final class Stuck {
  public enum Kind {
    RECEIVES,
    LARGE_SENDS,
    COLLECTIVES,
    FINALIZED,
    WRONG_TAG,
    THREADS,
    // The rest end by themselves, after longer than it takes to find a deadlock.
    SLEEP,
    THREAD,
    VIRTUAL_THREAD,
    SCHEDULED_TASK,
    DELAYED_FUTURE,
    TIMER,
    CHILD_PROCESS,
    CHANNEL,
    SIGNAL,
    /** Rank 0 says so, and reads its input to the end before it sends. */
    UNTIL_INPUT_ENDS
  }

  private static final int DELAY_SECONDS = 6;

  private Stuck() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int next = (rank + 1) % world.getSize();
    int[] one = new int[1];
    Kind kind = Kind.valueOf(args[0]);
    switch (kind) {
      case RECEIVES -> world.recv(one, 1, MPI.INT, next, 7);
      case LARGE_SENDS -> world.send(new int[1 << 20], 1 << 20, MPI.INT, next, 7);
      case COLLECTIVES -> {
        Intracomm copy = world.dup();
        copy.setName("solver");
        if (rank == 0) {
          copy.gather(one, 1, MPI.INT, new int[2], 1, MPI.INT, 0);
        } else {
          copy.bcast(one, 1, MPI.INT, 0);
        }
      }
      case FINALIZED -> {
        if (rank > 0) {
          world.probe(0, MPI.ANY_TAG);
        }
      }
      case WRONG_TAG -> {
        world.send(one, 1, MPI.INT, next, 8);
        Request.waitAll(new Request[] {world.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, next, 7)});
      }
      case THREADS -> receiveOnTwoThreads(world, next);
      default -> {
        if (rank == 0) {
          sendLate(kind, () -> world.send(one, 1, MPI.INT, 1, 0));
          world.recv(new int[1], 1, MPI.INT, 1, 0);
        } else if (rank == 1) {
          world.recv(one, 1, MPI.INT, 0, 0);
          world.send(one, 1, MPI.INT, 0, 0);
        }
      }
    }
    MPI.Finalize();
  }

  /** Beside them, the main thread joins and two pools have idle workers. */
  private static void receiveOnTwoThreads(Intracomm world, int source) throws Exception {
    var _ = IntStream.range(0, 1000).parallel().sum();
    ExecutorService pool = Executors.newFixedThreadPool(2);
    pool.execute(() -> {});
    pool.execute(() -> world.recv(new int[1], 1, MPI.INT, source, 1));
    Thread thread = Thread.ofPlatform().start(() -> world.recv(new int[1], 1, MPI.INT, source, 2));
    thread.join();
  }

  /** Runs the command late, in a process that is no child of this one. */
  private static void fromOutside(String command) throws Exception {
    String line = "(" + Delay.millisInShell(DELAY_SECONDS * 1000) + "; " + command + ") &";
    var _ = new ProcessBuilder("bash", "-c", line).start().waitFor();
  }

  private static void sendLate(Kind kind, Runnable send) throws Exception {
    Runnable late =
        () -> {
          try {
            Delay.of(Duration.ofSeconds(DELAY_SECONDS));
          } catch (InterruptedException e) {
            throw new AssertionError(e);
          }
          send.run();
        };
    switch (kind) {
      case THREAD -> Thread.ofPlatform().start(late);
      case VIRTUAL_THREAD -> Thread.startVirtualThread(late);
      case SCHEDULED_TASK -> {
        var _ =
            Executors.newScheduledThreadPool(1, Thread.ofPlatform().daemon().factory())
                .schedule(send, DELAY_SECONDS, TimeUnit.SECONDS);
      }
      case DELAYED_FUTURE ->
          CompletableFuture.delayedExecutor(DELAY_SECONDS, TimeUnit.SECONDS).execute(send);
      case TIMER ->
          new Timer(true)
              .schedule(
                  new TimerTask() {
                    @Override
                    public void run() {
                      send.run();
                    }
                  },
                  TimeUnit.SECONDS.toMillis(DELAY_SECONDS));
      case CHILD_PROCESS -> {
        var _ =
            new ProcessBuilder("sh", "-c", Delay.millisInShell(DELAY_SECONDS * 1000))
                .start()
                .onExit()
                .thenRun(send);
      }
      case CHANNEL -> {
        AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open();
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.accept(
            send,
            new CompletionHandler<>() {
              @Override
              public void completed(AsynchronousSocketChannel caller, Runnable action) {
                action.run();
              }

              @Override
              public void failed(Throwable cause, Runnable action) {
                throw new AssertionError(cause);
              }
            });
        fromOutside(
            ": <>/dev/tcp/127.0.0.1/" + ((InetSocketAddress) server.getLocalAddress()).getPort());
      }
      case SIGNAL -> {
        JavaSignals.handle("USR2", send);
        fromOutside("kill -USR2 " + ProcessHandle.current().pid());
      }
      case UNTIL_INPUT_ENDS -> {
        System.out.println("reading");
        System.in.readAllBytes();
        send.run();
      }
      default -> late.run();
    }
  }
}
