#!/bin/sh
# menu-entry.sh PREFIX: copies a desktop entry from standard input, with the full path of the program in it.
case $1 in *[\"\`\$\\%]*)
    echo "oodscope: choose a path without \" \` \$ \\ or %, which would need escapes in a menu entry" >&2
    exit 1
    ;;
esac
prefix=$1 awk 'sub(/^Exec=oodscope/, "") { $0 = "Exec=\"" ENVIRON["prefix"] "/bin/oodscope\"" $0 } 1'
