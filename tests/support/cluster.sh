#!/bin/bash
# cluster.sh FOLDER configure | controller | NODE: a two-node Slurm for a test that has its own network namespace.
# Each daemon gets its own process namespace, so that killing it is the loss of a whole machine.
set -eu
folder=$1
apart=(setpriv --pdeathsig=KILL unshare --pid --fork --mount-proc --kill-child)
case $2 in
controller) exec "${apart[@]}" slurmctld -D -c >/dev/null 2>&1 ;;
a | b) exec "${apart[@]}" slurmd -D -N "$2" >/dev/null 2>&1 ;;
esac

ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, look-ups find no IPv4 at all
mkdir -p "$folder"/{state,spool-a,spool-b}
cat >"$folder/slurm.conf" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool-%n
SlurmctldPidFile=$folder/controller.pid
SlurmdPidFile=$folder/%n.pid
SlurmctldLogFile=$folder/controller.log
SlurmdLogFile=$folder/%n.log
NodeName=a NodeHostname=localhost NodeAddr=127.0.0.1 Port=7001 CPUs=1
NodeName=b NodeHostname=localhost NodeAddr=127.0.0.1 Port=7002 CPUs=1
PartitionName=qc Nodes=a,b State=UP
END
