#!/usr/bin/env bash
# One sweep or study, shared out over a Slurm job array. The arguments are the program's:
#
#     sbatch --gpus=1 sweep.sbatch run --memory 1MiB..1GiB:x2 -o results.jsonl
#     sbatch --gpus=1 --array=1-16 sweep.sbatch reproduce parity -o parity
#
# If a task dies, submit the same line again: only what the output lacks is measured.
# LYRA2_GPUBENCH names the program, where it is not on PATH.
#
#SBATCH --job-name=lyra2-gpubench
#SBATCH --array=1-4
#SBATCH --output=lyra2-gpubench-%A-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
# Another job on the node would share its memory bandwidth, and so slow the defender.
#SBATCH --exclusive
#SBATCH --mem=0
set -euo pipefail

if (($# == 0)); then
  echo "usage: sbatch [SLURM OPTION...] sweep.sbatch run|reproduce ARGUMENT..." >&2
  exit 2
fi

# A whole node comes with all of its GPUs, and the program would measure each point on each of them.
gpus=${SLURM_GPUS:-${SLURM_GPUS_PER_NODE:-}}
if [[ $gpus =~ ^([^:,]+:)?([1-9][0-9]*)$ ]]; then
  for list in CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK; do
    [[ -z ${!list:-} ]] || export "$list=$(cut -d , -f "1-${BASH_REMATCH[2]}" <<<"${!list}")"
  done
fi
exec "${LYRA2_GPUBENCH:-lyra2-gpubench}" "$@"
