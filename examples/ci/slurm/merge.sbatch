#!/usr/bin/env bash
#SBATCH --job-name=lockstep-merge
#SBATCH --time=0:10:00
set -euo pipefail
results=$1

# Fails if a shard failed, is missing or is doubled.
build/parity report "$results"/shard-*.json -o "$results/report.html"
