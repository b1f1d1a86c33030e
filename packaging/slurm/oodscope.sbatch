#!/bin/bash
# Scores a job in N shards with a Slurm job array, and merges them. See docs/clusters.md.
#
#   array=$(sbatch --parsable --array=1-N oodscope.sbatch shard N FOLDER MODEL SETS…)
#   sbatch --dependency=afterany:"$array" oodscope.sbatch merge FOLDER [FLAGS…]
#
# OODSCOPE_CLI names the program if it is not on the PATH. Flags of sbatch win over the lines below.
#SBATCH --job-name=oodscope
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

cli=${OODSCOPE_CLI:-oodscope-cli}
# Where Slurm does not confine a job, it would otherwise take every core of its node.
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}

if [[ ${1:-} == shard && $# -ge 4 ]]; then
    # N is not the size of the array, so that a few shards can be run again, as with --array=2,5.
    number=${SLURM_ARRAY_TASK_ID:?submit the shards with --array=1-$2}
    mkdir -p "$3"
    exec "$cli" score "${@:4}" --shard "$number/$2" --save "$3/shard-$number.oodscope"
elif [[ ${1:-} == merge && $# -ge 2 ]]; then
    exec "$cli" merge "$2"/shard-*.oodscope --save "$2/merged.oodscope" "${@:3}"
fi
echo "usage: oodscope.sbatch shard N FOLDER MODEL SETS… | merge FOLDER [FLAGS…]" >&2
exit 2
