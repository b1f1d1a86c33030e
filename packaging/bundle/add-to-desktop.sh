#!/bin/sh
# Puts this copy of oodscope in the user's menu, and has it open workspaces. Run it again after moving the folder.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
name=applications/org.oodscope.oodscope.desktop

entry=$("$here/lib/oodscope/menu-entry.sh" "$here" <"$here/share/$name")
mkdir -p "$data/applications"
printf '%s\n' "$entry" >"$data/$name"
cp -R "$here/share/icons" "$here/share/mime" "$data"
! command -v update-mime-database >/dev/null || update-mime-database "$data/mime"
! command -v update-desktop-database >/dev/null || update-desktop-database "$data/applications"
echo "oodscope is in the menu."
