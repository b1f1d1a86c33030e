#!/usr/bin/env bash
# Installs from a fresh clone, makes the archive, and tries both with the clone gone. See try.sh for the real model.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone --quiet "file://$(git -C "$here" rev-parse --show-toplevel)" "$work/clone"
"$work/clone/run" install "$work/a prefix"
archive=$("$work/clone/run" archive)
mkdir "$work/unpacked here"
tar -xzf "$archive" -C "$work/unpacked here" --strip-components=1
rm -rf "$work/clone"

for prefix in "$work/a prefix" "$work/unpacked here"; do
    "$here/try.sh" "$prefix"
done
