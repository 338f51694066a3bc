#!/bin/bash
# two_machines.sh SOURCE RANKS STEP...
#
# Starts rank 0 of SOURCE in this network namespace, which must be a new one, and the others in a second. Exits with 99 if it cannot.
source=$1
shift
unshare --net sleep 300 &
holder=$!
trap 'kill $holder' EXIT
while [[ $(readlink /proc/$holder/ns/net) == "$(readlink /proc/$$/ns/net)" ]]; do sleep 0.01; done
there() { nsenter --target $holder --net "$@"; }

PATH=$PATH:/usr/sbin
ip link add here type veth peer name there netns $holder || exit 99
ip address add 10.0.0.1/24 dev here
there ip address add 10.0.0.2/24 dev there
for link in lo here; do ip link set $link up; done
for link in lo there; do there ip link set $link up; done

others=()
for ((rank = 1; rank < $1; ++rank)); do
  there env RANK=$rank belay run "$source" -- alone "$@" &
  others+=($!)
done
RANK=0 HCCL_IF_IP=10.0.0.1 belay run "$source" -- alone "$@"
status=$?
for other in "${others[@]}"; do wait "$other" || status=$?; done
exit $status
