#!/usr/bin/env bash
# Submits lib/ to Slurm, kills a task that is under way, and submits it again.
# The arguments are the program and further options for it.
set -euo pipefail
out="it's 100%j"
command=("$1" batch lib -o "$out" --frames 12 --slurm --shards 2 --sbatch=--time=5 --json "${@:2}")

await() {
    until "$@"; do
        ((SECONDS < 300)) || { squeue && tail "$out"/.matprev-batch/*.log && exit 1; }
        sleep 0.02
    done
}
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

array=$("${command[@]}" | grep -oP '"array_job": "\K[0-9]+')
await test -e "$out/m0/0001.png"
scancel --batch --signal=KILL "${array}_1"
await queue_is_empty
cp "$out/index.html" after-kill.html
test -s "$out/.matprev-batch/${array}_2.log"

"${command[@]}"
await queue_is_empty
