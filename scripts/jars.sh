# shellcheck shell=sh
# Builds the jars that ./hawser runs. Each state of the sources gets a folder of its own for each
# JDK, whose files never change, so a rebuild cannot disturb a running job.

# shellcheck source=scripts/common.sh
. "${hawser_root:?}/scripts/common.sh"

# Prints a checksum of all that decides what a build gives.
sum_sources() (
  cd "$hawser_root" || exit
  find pom.xml .mvn scripts engine/pom.xml engine/src/main mpi/pom.xml mpi/src/main \
    launcher/pom.xml launcher/src/main capi/pom.xml capi/src/main "$hawser_jdk/release" \
    -type f -exec cksum {} + |
    LC_ALL=C sort | cksum
)

# Sets hawser_lib to the folder of the current sources' jars, which it builds if need be.
find_jars() {
  hawser_sum=$(sum_sources)
  hawser_builds=$hawser_root/target/jars
  hawser_lib=$hawser_builds/${hawser_sum%% *}
  if ! is_built && [ ! -w "$hawser_root" ]; then
    hawser_builds=$hawser_cache/jars
    hawser_lib=$hawser_builds/${hawser_sum%% *}
  fi
  if ! is_built; then
    with_lock "$hawser_builds/lock" build_jars || exit
  fi
  true 2>/dev/null >"$hawser_lib/last-used"
}

is_built() {
  [ -f "$hawser_lib/last-used" ]
}

build_jars() {
  is_built && return
  find_maven
  say "building, which happens on first use and after the sources change"
  remove_unused_jars
  hawser_work=$hawser_builds/work.$$
  mkdir -p "$hawser_work" "$hawser_lib" || exit
  compile_jars && train_caches && : >"$hawser_lib/last-used"
  rm -rf "$hawser_work"
  is_built && return
  rm -rf "$hawser_lib"
  die "the build failed"
}

# Works in a copy, to share no files with a ./build that runs at the same time.
compile_jars() (
  cd "$hawser_work" || exit
  (cd "$hawser_root" && tar cf - .mvn scripts pom.xml ./*/pom.xml ./*/src/main) | tar xf - &&
    chmod -R u+w . || exit
  [ "$(sum_sources)" = "$hawser_sum" ] || die "the sources changed just now; run this again"
  if ! JAVA_HOME=$hawser_jdk "$hawser_maven" --batch-mode --quiet -Dstyle.color=never -Dquick \
    -Dmaven.test.skip --projects capi,launcher --also-make package </dev/null >log 2>&1; then
    sed "s|/target/jars/work.$$||g" log >&2
    exit 1
  fi
  cp engine/target/*.jar "$hawser_lib/hawser-engine.jar" &&
    mv mpi/target/*-mpj.jar "$hawser_lib/hawser-mpj.jar" &&
    cp mpi/target/*.jar "$hawser_lib/hawser.jar" &&
    cp capi/target/*.jar "$hawser_lib/hawser-capi.jar" &&
    cp launcher/target/*.jar "$hawser_lib/hawser-launcher.jar"
)

# Runs one small job, in which the launcher and a rank each record the JDK's ahead-of-time cache.
# A JVM may run stale classes from such a cache, so each lies beside the jars that it was made
# from. They only save time: if the job fails, Hawser runs without them.
train_caches() (
  cd "$hawser_work" || exit
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS CLASSPATH HAWSER_LAUNCHER_OPTIONS
  hawser_cache=$hawser_work
  hawser_training=org.hawser.internal.training.TrainingRun
  echo "void main(String[] args) throws Exception { $hawser_training.main(args); }" >Training.java
  # Classes only: machine code may not suit the next host, nor this job's profile the next job.
  set -- -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:-AOTRecordTraining
  if (exec_launcher "$@" -XX:AOTCacheOutput=launcher.aot org.hawser.internal.launcher.cli.Main \
    run --host localhost --timeout 60 --replicate 0 Training.java \
    : "$@" -XX:AOTCacheOutput=rank.aot -cp "$hawser_lib/hawser.jar" "$hawser_training") \
    </dev/null >log 2>&1; then
    mv launcher.aot rank.aot "$hawser_lib" 2>/dev/null
  fi
  exit 0
)

# A job that started days ago holds its jars open, so it does not miss them.
remove_unused_jars() {
  rm -rf "$hawser_builds"/work.*
  find "$hawser_builds" -name last-used -mtime +1 | while IFS= read -r hawser_stamp; do
    rm -rf "${hawser_stamp%/last-used}"
  done
}
