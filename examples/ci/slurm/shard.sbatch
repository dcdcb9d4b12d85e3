#!/usr/bin/env bash
#SBATCH --job-name=lockstep-shard
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=1:00:00
set -euo pipefail
shards=$1 results=$2 shard=$SLURM_ARRAY_TASK_ID

# Slurm shows the job only its own card, so there is no --device.
build/parity check "${@:3}" --require cuda --shard "$shard/$shards" \
  --out "$results/shard-$shard.json" --failures "$results/failures"
