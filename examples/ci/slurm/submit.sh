#!/usr/bin/env bash
# submit.sh SHARDS RESULTS [ARGUMENT...]: shares `build/parity check ARGUMENT...` among SHARDS jobs
# and waits for their report. Run it in the project's folder, which every node must see.
set -euo pipefail
shards=${1:?how many shards?}
results=${2:?which new folder is for the results?}
scripts=$(dirname "$0")

# A new folder, so that no file of an earlier run can stand in for a lost shard.
mkdir "$results"
array=$(sbatch --parsable --array="1-$shards" --output="$results/shard-%a.log" \
  "$scripts/shard.sbatch" "$@")

# With afterok, one failed shard would leave no report. The id may be followed by ";CLUSTER".
status=0
sbatch --wait --dependency="afterany:${array%%;*}" --output="$results/merge.log" \
  "$scripts/merge.sbatch" "$results" || status=$?
cat "$results/merge.log" >&2 || true
exit "$status"
