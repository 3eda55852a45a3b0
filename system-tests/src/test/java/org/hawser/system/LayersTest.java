package org.hawser.system;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which package may use which. */
class LayersTest {
  private static final String INTERNAL = "org.hawser.internal.";

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("org.hawser", "mpi", "mpjbuf");

  private static final DescribedPredicate<JavaClass> GROUP_API =
      DescribedPredicate.describe(
          "are for process groups",
          type ->
              type.getName().matches("org\\.hawser\\.(HawserRuntime|Process|PlacementPolicy).*"));

  private static String[] packages(String names) {
    return Arrays.stream(names.split(" "))
        .map(name -> INTERNAL + name + "..")
        .toArray(String[]::new);
  }

  @ParameterizedTest(name = "{0} uses only {1}")
  @CsvSource({
    "error, error",
    "inspect, inspect job",
    "job, job",
    "journal, journal",
    "recording, recording inspect collection",
    "collection, collection",
    "datatype, datatype error",
    "control, control datatype job inspect",
    "link, link error job collection datatype",
    "stream, stream link journal error job collection datatype inspect",
    "match, match stream link error job collection datatype inspect",
    "collective, collective match error job collection datatype",
    "window, window comm match error collection datatype",
    "file, file comm match error datatype",
    "capi, capi session rank comm collective window file dynamic match datatype error"
        + " recording collection",
    "launcher.program, launcher.program job recording",
    "launcher.pmi, launcher.pmi launcher.program",
    "launcher.stdio, launcher.stdio job",
    "launcher.shipping, launcher.shipping launcher.program",
    "launcher.wire, launcher.wire launcher.shipping launcher.program launcher.stdio"
        + " launcher.host launcher.pmi control job link inspect",
    "launcher.host, launcher.host launcher.pmi launcher.program control job link journal",
  })
  void aLayerUsesOnlyWhatIsBelowIt(String layer, String allowed) {
    String[] packages = packages(allowed);
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + layer + "..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.hawser..", "mpi..").and(not(resideInAnyPackage(packages))))
        .check(PRODUCT);
  }

  @Test
  void onlyTheRankAndTheEnginesOwnLayersTouchLinksAndStreams() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            INTERNAL + "link..",
            INTERNAL + "stream..",
            INTERNAL + "match..",
            INTERNAL + "rank..",
            INTERNAL + "launcher..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(INTERNAL + "link..", INTERNAL + "stream..")
        .check(PRODUCT);
  }

  @Test
  void theLauncherUsesLittleOfTheEngineAndOnlyItsCommandsUseThePublicApi() {
    String[] allowed =
        packages("launcher datatype control job error link inspect recording journal");
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + "launcher..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(INTERNAL + ".", "mpi..").and(not(resideInAnyPackage(allowed))))
        .check(PRODUCT);
    noClasses()
        .that(not(GROUP_API))
        .and()
        .resideOutsideOfPackage(INTERNAL + "launcher.cli")
        .should()
        .dependOnClassesThat(GROUP_API)
        .check(PRODUCT);
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching(INTERNAL + "(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void aRankNeedsNothingButHawserAndTheJdk() {
    classes()
        .that(not(resideInAPackage(INTERNAL + "launcher..").or(GROUP_API)))
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(
                    "org.hawser..", "mpi..", "mpjbuf..", "java..", "javax..", "org.jspecify..")
                .and(not(resideInAPackage(INTERNAL + "launcher.."))))
        .check(PRODUCT);
  }
}
