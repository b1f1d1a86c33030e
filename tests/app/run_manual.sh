#!/usr/bin/env bash
# run_manual.sh PROGRAMS FOLDER: runs FOLDER/commands.sh with the real programs, and stops at the first that fails.
set -euo pipefail
programs=$1
cd "$2"

# Tests use no network, so a small model stands in for every download.
oodscope-cli() {
    set -- "${@/#hf:*detr*/detr}"
    "$programs/oodscope-cli" "${@/#hf:*/model.safetensors}"
}

# A window that is still open a moment later has taken its arguments.
oodscope() {
    local status=0
    set -- "${@/#hf:*detr*/detr}"
    QT_QPA_PLATFORM=offscreen timeout 0.6 "$programs/oodscope" "${@/#hf:*/model.safetensors}" || status=$?
    ((status == 124))
}

# Its other commands build or measure, which would take far too long.
./run() { [[ ${1:-} != cli ]] || oodscope-cli "${@:2}"; }

set -x
# shellcheck source=/dev/null
source commands.sh
