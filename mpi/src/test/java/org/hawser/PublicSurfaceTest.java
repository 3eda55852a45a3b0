package org.hawser;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import mpi.File;
import mpi.MPI;
import org.junit.jupiter.api.Test;

/** What programs see of the jars. */
class PublicSurfaceTest {
  /** A new name could make one of a program's own ambiguous under {@code import mpi.*}. */
  private static final String NAMES =
      """
      CartComm CartParms Cartcomm Comm Count Datatype DistGraphNeighbors DoubleComplex DoubleInt \
      Errhandler File FileView FloatComplex FloatInt Freeable GraphComm GraphParms Graphcomm Group \
      Info Int2 Intercomm Intracomm LongInt MPI MPIException Message Op Prequest Request ShiftParms \
      ShortInt Status Struct UserFunction User_function Version Win\
      """;

  @Test
  void onlyTheTwoDialectsNamesArePublic() throws Exception {
    assertThat(publicClasses(".jar"))
        .map(Class::getSimpleName)
        .containsExactlyInAnyOrder(NAMES.split(" "));
  }

  @Test
  void theJarForMpjLacksOnlyFile() throws Exception {
    List<Class<?>> expected = publicClasses(".jar");
    expected.remove(File.class);
    assertThat(publicClasses("-mpj.jar")).containsExactlyInAnyOrderElementsOf(expected);
  }

  /**
   * Other JVM languages call by reflection, which fails on a method of a class that is not public.
   */
  @Test
  void everyMethodCanBeCalledByReflection() throws Exception {
    for (Class<?> type : publicClasses(".jar")) {
      assertThat(type.getMethods())
          .filteredOn(method -> !Modifier.isPublic(method.getDeclaringClass().getModifiers()))
          .extracting(Method::toString)
          .isEmpty();
    }
  }

  private static List<Class<?>> publicClasses(String ending) throws Exception {
    Path main = Path.of(MPI.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<Class<?>> classes = new ArrayList<>();
    try (JarFile jar = new JarFile(main.toString().replaceFirst("\\.jar$", ending))) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("mpi/\\w+\\.class")) {
          Class<?> type = Class.forName(entry.getName().replace(".class", "").replace('/', '.'));
          if (Modifier.isPublic(type.getModifiers())) {
            classes.add(type);
          }
        }
      }
    }
    return classes;
  }
}
