package org.hawser.system.programs;

import java.util.concurrent.CompletableFuture;
import mpi.MPI;
import org.hawser.mpi.World;
import org.hawser.system.time.Delay;

/** Ways for a program of the typed API to end. */
public final class TypedScenes {
  public enum Scene {
    /** Rank 1 throws, while rank 0 is busy outside MPI. */
    THROWS,
    DEADLOCK,
    /** A long send and a receive are left under way, and the world is joined again. */
    LOOSE_ENDS,
    INIT_FIRST
  }

  private TypedScenes() {}

  public static void main(String[] args) throws Exception {
    Scene scene = Scene.valueOf(args[0]);
    if (scene == Scene.INIT_FIRST) {
      MPI.Init(args);
    }
    try (World world = World.join()) {
      int other = 1 - world.rank();
      switch (scene) {
        case THROWS -> {
          if (world.rank() == 1) {
            throw new IllegalStateException("thrown inside");
          }
          Delay.untilKilled();
        }
        case DEADLOCK -> {
          if (world.rank() == 0) {
            world.receive(other);
          } else {
            CompletableFuture.allOf(world.receiveAsync(other)).join();
          }
        }
        case LOOSE_ENDS, INIT_FIRST -> {
          var _ = world.tag(9).receiveAsync(other);
          var _ = world.rank() == 0 ? world.sendAsync(new byte[1 << 20], other) : null;
        }
      }
    }
    try (World again = World.join()) {
      if (again.rank() == 1) {
        IO.println(again.<byte[]>receive(0).length);
      }
    }
    if (scene == Scene.INIT_FIRST) {
      MPI.Finalize();
    }
  }
}
