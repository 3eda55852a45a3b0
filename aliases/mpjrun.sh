#!/bin/sh
# hawser run, with the options of MPJ Express. Hawser's own options may stand among them.

hawser_root=$(readlink -f -- "$0") || exit
hawser_root=${hawser_root%/*/*}

refuse() {
  printf 'hawser: %s\n' "$*" >&2
  exit 2
}

hawser_ranks=1
hawser_device=multicore
hawser_machines=machines
hawser_path=.
hawser_program=

# Options that are passed on move to the end of the arguments; hawser_left counts those not read.
hawser_left=$#
while [ -z "$hawser_program" ]; do
  [ "$hawser_left" -gt 0 ] || refuse "name a class or -jar FILE, as in: mpjrun.sh -np 4 Hello"
  hawser_words=2
  case $1 in
  -np | -n) hawser_ranks=${2-} ;;
  -dev) hawser_device=${2-} ;;
  -machinesfile) hawser_machines=${2-} ;;
  -cp | -classpath) hawser_path=${2-}:. ;;
  -jar) hawser_program=${2-} ;;
  -dport | -mpjport | -sport | -psl | -headnodeip | -mxboardnum) ;;
  -src) hawser_words=1 ;;
  -yarn | -debug | -profile) refuse "Hawser has no $1" ;;
  -h) exec "$hawser_root/hawser" run --help ;;
  -wdir | -x | --replicas | --replicate | --failure-timeout | --timeout | --output-dir | --host | \
    --hostfile | --launch-agent | --map-by | --link | --interfaces | --ports | --trace | --events | \
    --debug | --grace | --compress | --repr | --mpi | --pmi | --bind-to | --rank-by | --rankfile | \
    --checkpoint | --checkpoint-every | --with-ft | -ppn)
    set -- "$@" "$1" "${2-}"
    ;;
  -*) set -- "$@" "$1" && hawser_words=1 ;;
  *) hawser_program=$1 && hawser_words=1 ;;
  esac
  [ "$hawser_left" -ge "$hawser_words" ] || refuse "$1 needs a value"
  shift "$hawser_words"
  hawser_left=$((hawser_left - hawser_words))
done

if [ "$hawser_device" != multicore ] && { [ "$hawser_machines" != machines ] || [ -f machines ]; }; then
  set -- "$@" --hostfile "$hawser_machines" --map-by node
fi
# Programs count on three arguments before their own, which Init strips.
set -- "$@" -np "$hawser_ranks" -cp "$hawser_path" -Dhawser.mpjArguments=3 \
  "$hawser_program" 0 "$hawser_ranks" "$hawser_device"
while [ "$hawser_left" -gt 0 ]; do
  set -- "$@" "$1"
  shift
  hawser_left=$((hawser_left - 1))
done
exec "$hawser_root/hawser" run "$@"
