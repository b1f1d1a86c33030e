#!/usr/bin/env bash
# try.sh PREFIX: runs an installed oodscope as a new user would, and fails if it loads a file of the toolchain.
# With OODSCOPE_TEST_DATA, it also holds a real model to its published accuracy.
set -euo pipefail
prefix=$(cd "$1" && pwd -P)
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cd "$home"

bare() { env -i "HOME=$home" "PATH=$prefix/bin:/usr/bin:/bin" LANG=C.UTF-8 LD_DEBUG=libs "LD_DEBUG_OUTPUT=$home/loaded" "$@"; }
fail() { echo "$prefix: $*" >&2; exit 1; }

[[ $(bare oodscope --version) == "oodscope "[0-9]* ]] || fail "--version is wrong"
bare oodscope-cli demo --scores all --issues --json demo.json >/dev/null
grep -q '"accuracy": 0.939' demo.json || fail "the demo's accuracy is not 93.9 %"
if [[ -n ${OODSCOPE_TEST_DATA:-} ]]; then
    cifar=$OODSCOPE_TEST_DATA/cifar
    bare oodscope-cli score "$cifar/resnet20.th" --id "$cifar/cifar10-test" --size 32 --crop 1 \
        --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225 --json real.json >/dev/null
    grep -q '"accuracy": 0.9173' real.json || fail "ResNet-20's accuracy is not 91.73 %"
else
    echo "OODSCOPE_TEST_DATA is not set, so no real model is tried" >&2
fi

status=0
[[ -n ${DISPLAY:-} ]] && screen=("DISPLAY=$DISPLAY" "XAUTHORITY=${XAUTHORITY:-$HOME/.Xauthority}") || screen=(QT_QPA_PLATFORM=offscreen)
bare "${screen[@]}" timeout 4 oodscope --demo 2>window.log || status=$?
((status == 124)) || fail "the window ended with $status: $(cat window.log)"

sed -n 's/.*calling init: //p' loaded.* | sort -u >libraries
grep -qF "$prefix/" libraries || fail "no library was seen to load"
! grep -vF "$prefix/" libraries | grep -vE '^(/usr)?/lib(64)?/' || fail "those libraries are not its own, nor the system's"
echo "$prefix works."
