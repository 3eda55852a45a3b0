# shellcheck shell=sh
# Builds the jars that ./hawser runs. Each state of the sources gets a folder of its own, which
# appears complete and never changes, so a rebuild cannot disturb a running job.

# Runs a command on the files that decide what is in the jars.
for_sources() {
  find pom.xml .mvn engine/pom.xml engine/src/main mpi/pom.xml mpi/src/main \
    launcher/pom.xml launcher/src/main -type f -exec "$@" {} + 2>/dev/null
}

# Sets hawser_lib to the folder of the current sources' jars, which it builds if need be.
find_jars() {
  hawser_sum=$(cd "$hawser_root" && for_sources cksum | LC_ALL=C sort | cksum)
  hawser_builds=$hawser_root/target/jars
  hawser_lib=$hawser_builds/${hawser_sum%% *}
  if [ ! -d "$hawser_lib" ] && [ ! -w "$hawser_root" ]; then
    hawser_builds=$hawser_cache/jars
    hawser_lib=$hawser_builds/${hawser_sum%% *}
  fi
  if [ ! -d "$hawser_lib" ]; then
    find_maven
    with_lock "$hawser_builds/lock" build_jars || exit
  fi
  true 2>/dev/null >"$hawser_lib/last-used"
}

# Builds in a copy, to share no files with a ./build that runs at the same time.
build_jars() {
  [ ! -d "$hawser_lib" ] || return 0
  say "building, which happens on first use and after the sources change"
  remove_unused_jars
  hawser_work=$hawser_builds/work.$$
  mkdir -p "$hawser_work/lib" || exit
  (cd "$hawser_root" && tar cf - .mvn pom.xml ./*/pom.xml ./*/src/main) |
    (cd "$hawser_work" && tar xf - && chmod -R u+w .) || exit
  if ! (cd "$hawser_work" && JAVA_HOME=$hawser_jdk "$hawser_maven" --batch-mode --quiet \
    -Dstyle.color=never -Dquick -Dmaven.test.skip --projects mpi,launcher --also-make package \
    </dev/null >log 2>&1); then
    sed "s|/${hawser_work#"$hawser_root"/}||g" "$hawser_work/log" >&2
    rm -rf "$hawser_work"
    die "the build failed"
  fi
  cp "$hawser_work"/engine/target/*.jar "$hawser_work/lib/hawser-engine.jar" &&
    mv "$hawser_work"/mpi/target/*-mpj.jar "$hawser_work/lib/hawser-mpj.jar" &&
    cp "$hawser_work"/mpi/target/*.jar "$hawser_work/lib/hawser.jar" &&
    cp "$hawser_work"/launcher/target/*.jar "$hawser_work/lib/hawser-launcher.jar" &&
    mv "$hawser_work/lib" "$hawser_lib" &&
    rm -rf "$hawser_work"
}

# A job that started days ago holds its jars open, so it does not miss them.
remove_unused_jars() {
  rm -rf "$hawser_builds"/work.*
  find "$hawser_builds" -name last-used -mtime +1 | while IFS= read -r hawser_stamp; do
    rm -rf "${hawser_stamp%/last-used}"
  done
}
