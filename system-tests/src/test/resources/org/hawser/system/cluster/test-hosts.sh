#!/bin/bash
# Test hosts: namespaces for network, mounts and host name, with no link to this machine's network.
# A host has no name outside FOLDER, so any number of runs can coexist. TestHosts.java drives this.
#
#   test-hosts.sh FOLDER hold HOST          be the host (under unshare) until standard input ends
#   test-hosts.sh FOLDER enter HOST WORD... run a command there, in this directory and environment
#   test-hosts.sh FOLDER exec HOST WORD...  as ssh does: words joined for a shell, nothing inherited
#   test-hosts.sh FOLDER kill HOST          kill every process there
#   test-hosts.sh FOLDER shape HOST DEVICE RATE  limit what leaves there, as to 100mbit, or "off"
set -euo pipefail
folder=$1 action=$2 host=$3
shift 3
system_path=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin
lifetime_seconds=1800
# For the agents and relays that a login starts. Hosts that share processors cannot time them.
options='HAWSER_LAUNCHER_OPTIONS=-ea:org.hawser... -Dhawser.calibrates=false'

# Several passes, since a process may start another before it is killed.
kill_all_but_holder() {
  local process found
  for _ in {1..200}; do
    found=()
    for process in /proc/[0-9]*; do
      if [[ $process != "/proc/$holder" && $process/ns/net -ef /proc/$holder/ns/net ]]; then
        # As in a crash, none gets to answer another's end.
        kill -STOP "${process#/proc/}" 2>/dev/null && found+=("${process#/proc/}")
      fi
    done
    ((${#found[@]})) || return 0
    kill -KILL "${found[@]}" 2>/dev/null || true
    sleep 0.02
  done
}

tear_down() {
  kill_all_but_holder
  rm -rf "${folder:?}/$host"
  # For a test JVM that was killed. The switch owns what the hosts share.
  [[ $host != switch ]] || rm -rf "$folder"
}

if [[ $action == hold ]]; then
  for kind in net mnt uts; do
    if [[ /proc/$$/ns/$kind -ef /proc/$PPID/ns/$kind ]]; then
      echo "test-hosts: a host needs a $kind namespace of its own" >&2
      exit 2
    fi
  done
  holder=$$ PATH=$system_path
  trap '' HUP INT TERM PIPE
  trap tear_down EXIT
  mkdir -p "$folder/$host/home"
  echo "$host" >/proc/sys/kernel/hostname
  cat /proc/sys/kernel/random/uuid >"$folder/$host/boot_id"
  mount --bind "$folder/$host/boot_id" /proc/sys/kernel/random/boot_id
  [[ -e $folder/$host/hosts ]] || cp "$folder/hosts" "$folder/$host"
  mount --bind "$folder/$host/hosts" /etc/hosts
  mount --bind "$folder/nsswitch.conf" /etc/nsswitch.conf
  mount -t tmpfs shm /dev/shm
  mount -t tmpfs -o mode=755 run /run
  # This also hides the machine's control groups from Slurm.
  mount -t sysfs -o ro sysfs /sys
  sysctl -qew net.ipv6.conf.default.addr_gen_mode=1 net.bridge.bridge-nf-call-iptables=0
  ip link set lo up
  echo $$ >"$folder/$host/pid"
  echo up
  read -r -t $lifetime_seconds || true
  exit
fi

if ! { read -r holder <"$folder/$host/pid"; } 2>/dev/null; then
  echo "test-hosts: no host '$host' is up" >&2
  exit 255
fi
inside=(nsenter --target "$holder" --net --mount --uts env)
home=$folder/$host/home
case $action in
  enter) exec "${inside[@]}" -C "$PWD" "$@" ;;
  exec) exec "${inside[@]}" -i -C "$home" PATH=$system_path HOME="$home" "$options" sh -c "$*" ;;
  kill) kill_all_but_holder ;;
  shape)
    queue=(tbf rate "$2" burst 32kb limit 4mb)
    [[ $2 != off ]] || queue=(pfifo limit 10000)
    exec "${inside[@]}" PATH=$system_path tc qdisc replace dev "$1" root "${queue[@]}"
    ;;
esac
