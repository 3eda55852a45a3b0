# shellcheck shell=sh
# Cleans up after a launcher's jobs, even when the launcher was killed: the end of standard input is the sign.
# Arguments: the start of the mark in their processes' environment, then the starts of their files' names.

trap '' HUP INT QUIT TERM TSTP USR1 USR2
mark=$1
shift

kill_tree() {
  kill -STOP "$1" || return
  for child in $(pgrep -P "$1"); do
    kill_tree "$child"
  done
  kill -KILL "$1"
}

running=' '
while read -r event value; do
  case $event in
    started) running="$running$value " ;;
    reaped) running="${running%%" $value "*} ${running#*" $value "}" ;;
    signal) kill -s "${value#* }" "${value% *}" ;;
  esac
done

for pid in $running; do
  kill_tree "$pid"
done
# Finds descendants that have lost their parent. Repeats, because they may fork meanwhile.
for _ in 1 2 3 4 5 6 7 8 9 10; do
  found=$(grep -lsF -- "$mark" /proc/[0-9]*/environ)
  [ -n "$found" ] || break
  for file in $found; do
    file=${file#/proc/}
    kill_tree "${file%/environ}"
  done
done
for start; do
  for file in "$start"*; do
    [ ! -e "$file" ] || rm -rf -- "$file"
  done
done
