#!/bin/bash
# A worker that replays messages which the test has put beside it, and does what the job's name says.
cd "$(dirname "$0")" || exit 1
read -r task
[[ $task =~ \"name\":\"([^\"]*) ]] && script=${BASH_REMATCH[1]}
from=0
[[ $task =~ \"from\":([0-9]+) ]] && from=${BASH_REMATCH[1]}
read -r end frame_bytes <sizes
[[ $task =~ \"count\":([0-9]+) ]] && ((from + BASH_REMATCH[1] < end)) && end=$((from + BASH_REMATCH[1]))
echo "$$" >>pids
echo "$task" >>tasks

# Sends the frames before $1, or all the rest.
frames() {
    local stop=${1:-$end}
    ((stop > end)) && stop=$end
    ((stop > from)) || return 0
    dd if=frames bs="$frame_bytes" skip="$from" count=$((stop - from)) status=none
    from=$stop
}

# Waits for the file $1. Like a real worker, it ends when the daemon goes.
gate() {
    until [ -e "$1" ]; do
        # A read with a timeout can end in the middle of a line, so poll and then read without one.
        if read -r -t 0; then
            read -r line || exit 1
            echo "$line" >>"received-$1"
        else
            sleep 0.05
        fi
    done
}

crash() {
    kill -KILL "$$"
}

cat heartbeat
[[ $task == *'"plan"'* ]] || cat input
eval "$script"
frames "$end"
cat finished
