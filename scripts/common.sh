# shellcheck shell=sh disable=SC2034 # What this file finds is used by the scripts that read it.
# Finds a JDK, Maven and a C compiler for hawser, ./build and the agents. Every variable here
# starts with hawser_, because one that the user has exported under the same name would
# reach the program changed.

: "${hawser_root:?the script that reads this file sets it}"
hawser_cache=${XDG_CACHE_HOME:-${HOME:-$hawser_root/target}/.cache}/hawser

say() {
  printf 'hawser: %s\n' "$*" >&2
}

die() {
  say "$*"
  exit 1
}

# conda_install NAME SPEC...: installs packages from conda-forge into the cache, once. Fails
# without a word when there is no installer.
conda_install() {
  for hawser_conda in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
    if [ -n "$hawser_conda" ] && command -v "$hawser_conda" >/dev/null; then
      [ -f "$hawser_cache/$1/complete" ] || conda_create "$@" || exit
      return
    fi
  done
  return 1
}

# An installation cannot be moved, so it appears as a link. Racing ones share no file.
conda_create() (
  hawser_link=$hawser_cache/$1
  shift
  rm -rf "$hawser_link"
  say "installing $1 from conda-forge into $hawser_link"
  mkdir -p "$hawser_cache" && hawser_draft=$(mktemp -d "$hawser_link.XXXXXX") || exit
  hawser_unwanted=$hawser_draft
  trap 'rm -rf "$hawser_unwanted"' EXIT
  trap 'exit 1' HUP INT TERM
  CONDA_PKGS_DIRS=$hawser_draft/packages "$hawser_conda" create --yes --quiet \
    --prefix "$hawser_draft/prefix" --override-channels --channel conda-forge "$@" </dev/null >&2 ||
    die "$hawser_conda could not install $1"
  : >"$hawser_draft/prefix/complete"
  if ln -sn "${hawser_draft##*/}/prefix" "$hawser_link" 2>/dev/null; then
    hawser_unwanted=$hawser_draft/packages
  fi
  [ -f "$hawser_link/complete" ] || die "cannot create $hawser_link"
)

# Sets hawser_jdk if $1 is a JDK 25 or newer. Reads its release file, as starting it is slow.
try_jdk() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  while IFS='="' read -r hawser_key _ hawser_version _; do
    if [ "$hawser_key" = JAVA_VERSION ]; then
      [ "${hawser_version%%[!0-9]*}" -ge 25 ] && hawser_jdk=$1
      return
    fi
  done <"$1/release" 2>/dev/null
  return 1
}

# Walks PATH itself, as $(command -v java) would cost one more process.
try_jdk_on_path() {
  hawser_rest=${PATH:-}:
  while [ -n "$hawser_rest" ]; do
    hawser_java=${hawser_rest%%:*}/java
    hawser_rest=${hawser_rest#*:}
    if [ -f "$hawser_java" ] && [ -x "$hawser_java" ]; then
      hawser_java=$(readlink -f -- "$hawser_java") && try_jdk "${hawser_java%/bin/java}"
      return
    fi
  done
  return 1
}

try_cached_jdk() {
  [ -f "$hawser_cache/jdk/complete" ] && try_jdk "$hawser_cache/jdk/lib/jvm"
}

# Sets hawser_jdk, or fails.
find_installed_jdk() {
  if [ -n "${JAVA_HOME:-}" ] && try_jdk "$JAVA_HOME" || try_jdk_on_path; then
    return
  fi
  for hawser_candidate in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/* "${HOME:-}"/.jdks/*; do
    try_jdk "$hawser_candidate" && return
  done
  try_cached_jdk
}

# Sets hawser_jdk, or exits.
find_jdk() {
  find_installed_jdk || { conda_install jdk 'openjdk=25' && try_cached_jdk; } ||
    die "found no JDK 25 or newer. Install one (such as Temurin 25, or the package" \
      "openjdk-25-jdk) and set JAVA_HOME to it, or install micromamba and run this again."
}

# Sets hawser_maven, or exits.
find_maven() {
  # A JVM refuses to start with two collectors, and .mvn/jvm.config names one.
  case "${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-} ${MAVEN_OPTS:-}" in
    *+UseG1GC* | *+UseParallelGC* | *+UseZGC* | *+UseShenandoahGC*)
      export MAVEN_OPTS="${MAVEN_OPTS:-} -XX:-UseSerialGC"
      ;;
  esac
  hawser_maven=$(command -v mvn) && return
  hawser_maven=$hawser_cache/maven/bin/mvn
  # Without its dependencies, which are one more JDK.
  [ -f "$hawser_cache/maven/complete" ] || conda_install maven 'maven=3' --no-deps ||
    die "found no Maven. Install it (the package maven), or install micromamba and run this again."
}

# Sets hawser_cc unless HAWSER_CC names a compiler, or exits.
find_cc() {
  [ -z "${HAWSER_CC:-}" ] || return 0
  hawser_cc=$(command -v cc || command -v gcc || command -v clang) && return
  hawser_cc=$hawser_cache/cc/bin/gcc
  [ -f "$hawser_cache/cc/complete" ] || conda_install cc gcc ||
    die "found no C compiler. Install one (the package gcc) or name it in HAWSER_CC, or install" \
      "micromamba and run this again."
}

# Takes a variable out of the launcher's environment. The launcher gives it back to the job.
set_aside() {
  unset "HAWSER_SAVED_$1"
  eval "[ -z \"\${$1+set}\" ] || export HAWSER_SAVED_$1=\"\$$1\""
  unset "$1"
}

# exec_java JVM_OPTION... MAIN_CLASS ARGUMENT...: becomes a JVM for Hawser's own work.
exec_java() {
  # These are meant for the ranks: a collector, an agent or a debugger's port would clash here.
  set_aside JAVA_TOOL_OPTIONS
  set_aside JDK_JAVA_OPTIONS
  set_aside _JAVA_OPTIONS
  # In the C locale a JVM turns all but ASCII in arguments and file names into question marks.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) hawser_locale=C.UTF-8 ;;
    *) hawser_locale=${LC_ALL:-} ;;
  esac
  set_aside LC_ALL
  [ -z "$hawser_locale" ] || export LC_ALL="$hawser_locale"
  set_aside MALLOC_ARENA_MAX
  # shellcheck disable=SC3045 # Every sh has these options.
  case $(ulimit -v && ulimit -H -n) in
    *[!0-9][0-9] | *[!0-9][1-3][0-9]) die "too few open files are allowed; raise the limit of $(ulimit -H -n) (ulimit -n)" ;;
    [0-9]*)
      # A JVM reserves gigabytes that it does not need, and the C library 64 MB for each thread.
      export MALLOC_ARENA_MAX=2
      set -- -XX:CompressedClassSpaceSize=64m -XX:ReservedCodeCacheSize=48m -Xmx256m "$@"
      ;;
  esac
  # It does too little for the optimizing compiler to pay off.
  exec "$hawser_jdk/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms16m \
    -Xlog:all=off:stdout -XX:+DisplayVMOutputToStderr "$@"
}

# exec_launcher JVM_OPTION... MAIN_CLASS ARGUMENT...
exec_launcher() {
  # shellcheck disable=SC2086 # The variable holds several options.
  exec_java -Dhawser.lib="${hawser_lib:?}" -Dhawser.cache="$hawser_cache" \
    -cp "$hawser_lib/hawser-launcher.jar:$hawser_lib/hawser-engine.jar" \
    ${HAWSER_LAUNCHER_OPTIONS:-} "$@"
}
