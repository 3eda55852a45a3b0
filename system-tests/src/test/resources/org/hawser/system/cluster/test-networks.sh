#!/bin/bash
# Makes hosts with test-hosts.sh, wires them, prints "up", and keeps them until standard input ends.
#
#   test-networks.sh FOLDER clusters [RATE]       every wire carries RATE, such as 100mbit
#
#     a1 a2 (10.0.0.11 and .12) -- lan  fa  wan (198.51.100.1) --+
#     b1 b2 (10.0.0.11 and .12) -- lan  fb  wan (198.51.100.2) --+-- switch
#                                      pub eth0 (198.51.100.3) --+
#
#     The front nodes fa and fb do NAT and let nothing in. Private names are known only inside.
#
#   test-networks.sh FOLDER rails [RATE0 [RATE1]]
#
#     r1 == r2, by rail0 (10.1.0.1 and .2) and rail1 (10.1.1.1 and .2)
#
# FOLDER is new and empty, and is removed at the end. FOLDER/test-hosts.sh leads to the hosts.
set -euo pipefail
folder=$1 layout=$2
PATH=$PATH:/usr/sbin:/sbin
script=$folder/test-hosts.sh
[[ -e $script ]] || cp "${0%/*}/test-hosts.sh" "$script"

on() {
  bash "$script" "$folder" enter "$@"
}

# hold HOST 'ADDRESS NAME'...: makes a host that knows those names.
hold() {
  local word
  mkdir "$folder/$1"
  printf '%s\n' '127.0.0.1 localhost' "${@:2}" >"$folder/$1/hosts"
  mkfifo "$folder/$1/start"
  unshare --net --mount --uts bash "$script" "$folder" hold "$1" <&0 >"$folder/$1/start" &
  read -r word <"$folder/$1/start" && [[ $word == up ]]
}

# wire HOST DEVICE ADDRESS OTHER_HOST OTHER_DEVICE RATE
wire() {
  on "$1" ip link add "$2" up type veth peer name "$5" netns "$(<"$folder/$4/pid")"
  on "$1" ip address add "$3/24" dev "$2"
  on "$4" ip link set "$5" up
  if [[ $6 ]]; then
    bash "$script" "$folder" shape "$1" "$2" "$6"
    bash "$script" "$folder" shape "$4" "$5" "$6"
  fi
}

# plug HOST DEVICE ADDRESS OTHER_HOST: wires a host to the other's bridge.
plug() {
  wire "$@" "port-$1" "$rate"
  on "$4" ip link set "port-$1" master lan
}

# cluster LETTER PUBLIC_ADDRESS
cluster() {
  local front=f$1 names=("${public[@]}" "10.0.0.11 ${1}1" "10.0.0.12 ${1}2") number
  hold "$front" "${names[@]}"
  plug "$front" wan "$2" switch
  on "$front" ip link add lan up type bridge
  on "$front" ip address add 10.0.0.1/24 dev lan
  on "$front" sysctl -qw net.ipv4.ip_forward=1
  on "$front" nft 'table ip front {
    chain leaving { type nat hook postrouting priority srcnat; oifname "wan" masquerade; }
    chain entering { type filter hook forward priority filter; iifname "wan" ct state new drop; }
  }'
  for number in 1 2; do
    hold "$1$number" "${names[@]}"
    plug "$1$number" eth0 "10.0.0.1$number" "$front"
    on "$1$number" ip route add default via 10.0.0.1
  done
}

printf '%s: files\n' passwd group hosts >"$folder/nsswitch.conf"
hold switch
case $layout in
  clusters)
    rate=${3:-} public=('198.51.100.1 fa' '198.51.100.2 fb' '198.51.100.3 pub')
    on switch ip link add lan up type bridge
    cluster a 198.51.100.1
    cluster b 198.51.100.2
    hold pub "${public[@]}"
    plug pub eth0 198.51.100.3 switch
    ;;
  rails)
    hold r1 '10.1.0.1 r1' '10.1.0.2 r2'
    hold r2 '10.1.0.1 r1' '10.1.0.2 r2'
    wire r1 rail0 10.1.0.1 r2 rail0 "${3:-}"
    wire r1 rail1 10.1.1.1 r2 rail1 "${4:-}"
    on r2 ip address add 10.1.0.2/24 dev rail0
    on r2 ip address add 10.1.1.2/24 dev rail1
    ;;
esac
echo up
wait
