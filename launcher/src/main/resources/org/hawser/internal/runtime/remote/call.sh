# shellcheck shell=bash
# Answers a summons: calls the launcher, and becomes a shell that reads from it. Arguments: the launcher's name and
# port, this host's name, and the file of two passwords. Without the last two, Slurm gives the name, and the
# variable HAWSER_CALL the passwords.
fail() {
  echo "hawser: $*" >&2
  exit 1
}
[ -z "$4" ] || [ -r "$4" ] || fail "$3 cannot read $4; the hosts must share that folder, or use --launch-agent ssh"
[ -z "$4" ] || read -r HAWSER_CALL <"$4"
own=${HAWSER_CALL% *} launchers=${HAWSER_CALL#* }
unset HAWSER_CALL
exec 3<>"/dev/tcp/${SLURM_LAUNCH_NODE_IPADDR:-$1}/$2" || fail "cannot call the launcher at $1"
echo "$own ${3:-$SLURMD_NODENAME}" >&3
read -r said <&3 && [ "$said" = "$launchers" ] || exit
exec /bin/sh -s hawser-agent <&3 >&3 3>&-
