package org.hawser.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * Runs many checks of package {@code mpi} in one job of at least two ranks. A check is a public
 * static method, which every rank calls. Rank 0 prints the name of each that passes.
 */
public final class Checks {
  static {
    MPI.Init(new String[0]);
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
  }

  static final Intracomm WORLD = MPI.COMM_WORLD;
  static final int RANK = WORLD.getRank();
  static final int SIZE = WORLD.getSize();
  static final int NEXT = (RANK + 1) % SIZE;
  static final int PREVIOUS = (RANK + SIZE - 1) % SIZE;

  private Checks() {}

  /** Lists checks without starting MPI. */
  public static final class Catalog {
    private Catalog() {}

    public static List<Method> all() {
      return List.of(
              MessageChecks.class,
              RequestChecks.class,
              DatatypeChecks.class,
              CollectiveChecks.class,
              CommunicatorChecks.class,
              TopologyChecks.class,
              MpiJavaChecks.class,
              BadInputChecks.class)
          .stream()
          .flatMap(area -> Arrays.stream(area.getDeclaredMethods()))
          .filter(method -> Modifier.isPublic(method.getModifiers()))
          .sorted(Comparator.comparing(Method::getName))
          .toList();
    }
  }

  public static void main(String[] args) throws Exception {
    for (Method check : Catalog.all()) {
      check.invoke(null);
      WORLD.barrier();
      assertThat(WORLD.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).as("left by %s", check).isNull();
      WORLD.barrier();
      if (RANK == 0) {
        System.out.println(check.getName());
      }
    }
    MPI.Finalize();
  }

  static int[] ints(int length, IntUnaryOperator value) {
    return IntStream.range(0, length).map(value).toArray();
  }

  static void assertFails(int errorClass, String text, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(
            MPIException.class,
            e -> assertThat(e.getErrorClass()).as("%s", e).isEqualTo(errorClass));
  }
}
