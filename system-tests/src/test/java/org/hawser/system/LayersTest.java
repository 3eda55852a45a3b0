package org.hawser.system;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which package may use which. The public ones are named in full. */
@Tag("quick")
class LayersTest {
  private static final String INTERNAL = "org.hawser.internal.";

  /**
   * Each line is a layer and those that it may use. A package belongs to the longest name that it
   * starts with, and a name on the right stands for all that start with it.
   */
  private static final String LAYERS =
      """
      mpi:             mpjbuf session process core datatype memory error
      mpjbuf:
      org.hawser:      mpi session process core datatype error job cli runtime
      org.hawser.mpi:  mpi values session process core datatype memory error
      values:          session datatype
      training:        mpi org.hawser.mpi values
      bindings:        session process core datatype memory error recording collection
      session:         process core error job
      process:         core replication transport pmi wire recording inspect datatype memory error job collection
      core:            core.match datatype memory error inspect job collection
      core.match:      replication transport membership datatype memory error inspect job collection
      replication:     transport membership datatype error inspect job collection
      transport:       wire datatype memory error job collection
      membership:      wire datatype inspect job
      wire:            inspect job
      recording:       inspect collection
      inspect:         job
      datatype:        memory error
      memory:          job collection
      pmi:
      error:
      job:
      collection:
      cli:             runtime wire datatype job
      runtime:         membership replication.journal transport pmi wire recording inspect job
      """;

  private static final Map<String, List<String>> ALLOWED = new TreeMap<>();

  static {
    LAYERS
        .lines()
        .map(line -> List.of(line.split("[: ]+")))
        .forEach(words -> ALLOWED.put(words.getFirst(), words.subList(1, words.size())));
  }

  private static final JavaClasses PRODUCT =
      ArchConfiguration.withThreadLocalScope(configuration -> {
        configuration.setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.hawser", "mpi", "mpjbuf");
      });

  @Test
  void everyPackageIsInALayerAndUsesOnlyThoseBelowIt() {
    assertThat(PRODUCT.stream().map(type -> layerOf(packageOf(type))).distinct())
        .containsExactlyInAnyOrderElementsOf(ALLOWED.keySet());
    assertThat(PRODUCT.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
        .filteredOn(use -> !isAllowed(use))
        .map(Dependency::getDescription)
        .isEmpty();
  }

  /** Beside Hawser, there is only the JDK, and annotations that no program needs. */
  private static boolean isAllowed(Dependency use) {
    String used = packageOf(use.getTargetClass());
    String layer = layerOf(packageOf(use.getOriginClass()));
    return used.matches("|(java|javax|jdk|com\\.sun\\.source|org\\.jspecify)\\..*")
        || layerOf(used).equals(layer)
        || ALLOWED.get(layer).stream().anyMatch(name -> isWithin(used, name));
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void noTwoClassesShareAName() {
    Map<String, List<String>> byName =
        PRODUCT.stream()
            .filter(type -> type.isTopLevelClass() && !type.getName().endsWith("-info"))
            .collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getName, toList())));
    assertThat(byName).containsKeys("Engine", "Supervisor", "CComm", "Comm");
    assertThat(byName.values()).filteredOn(names -> names.size() > 1).isEmpty();
  }

  private static String packageOf(JavaClass type) {
    return type.getBaseComponentType().getPackageName().replace(INTERNAL, "");
  }

  /** The package's own name if it is in none. */
  private static String layerOf(String name) {
    return ALLOWED.keySet().stream()
        .filter(layer -> isWithin(name, layer))
        .reduce(name, (_, longer) -> longer);
  }

  private static boolean isWithin(String name, String layer) {
    return name.equals(layer) || name.startsWith(layer + ".");
  }
}
