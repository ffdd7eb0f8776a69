#!/usr/bin/env bash
# One shard of a table for each task of a Slurm job array. Every task gets the same arguments:
#
#   sbatch --array=1-50 scripts/table.sbatch shards 50 johansen --dimension 1..100 --draws 10000000
#   coint table merge shards/*.json --format latex -o table.tex
#
# A task that is requeued or submitted again, say with --array=7,31, resumes from its file.
#SBATCH --job-name=coint-table
#SBATCH --requeue
set -euo pipefail
folder=${1:?give a folder for the shards, their number, and the arguments of coint table}
shards=${2:?give the number of shards}
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-$shards}
mkdir -p "$folder"
exec "${COINT:-coint}" table "${@:3}" --shard "$shard/$shards" --checkpoint "$folder/$shard.json" \
  --threads "${SLURM_CPUS_PER_TASK:-1}"
