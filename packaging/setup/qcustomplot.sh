# shellcheck shell=bash disable=SC2154 # toolchain.sh sets $toolchain
# QCustomPlot is not on conda-forge. Its source comes from its makers or, failing that, from the distribution.

qcustomplot_from_makers() {
    download https://www.qcustomplot.com/release/2.1.1/QCustomPlot-source.tar.gz makers.tar.gz &&
        has_checksum makers.tar.gz 5e2d22dec779db8f01f357cbdb25e54fbcf971adaee75eae8d7ad2444487182f &&
        tar -xzf makers.tar.gz -C source --strip-components=1
}

# Private list folders let apt fetch a source package without root.
qcustomplot_from_apt() {
    command -v apt-get >/dev/null || return
    mkdir -p parts lists/partial
    local list name
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ -f $list ]] || continue
        sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"parts/${list##*/}"
    done
    local options=(-qq -oDir::Etc::sourcelist=/dev/null "-oDir::Etc::sourceparts=$PWD/parts"
        "-oDir::State::Lists=$PWD/lists" "-oDir::Cache=$PWD" "-oAPT::Sandbox::User=$(id -un)")
    # One unrelated repository without sources must not stop us.
    apt-get "${options[@]}" update || true
    apt-get "${options[@]}" source --download-only qcustomplot &&
        tar -xf qcustomplot_*.orig.tar.* -C source --strip-components=1 &&
        tar -xf qcustomplot_*.debian.tar.* || return
    while read -r name; do
        patch --silent -d source -p1 <"debian/patches/$name" || return
    done < <(grep -v '^#' debian/patches/series)
}

fetch_qcustomplot() {
    export OODSCOPE_QCUSTOMPLOT=$toolchain/qcustomplot
    [[ -d $OODSCOPE_QCUSTOMPLOT ]] && return
    say "fetching QCustomPlot"
    local work
    work=$(mktemp -d "$toolchain/download.XXXXXX")
    mkdir "$work/source"
    (cd "$work" && { qcustomplot_from_makers || qcustomplot_from_apt; }) >&2 ||
        die "could not fetch QCustomPlot; unpack its 2.1.1 source in $OODSCOPE_QCUSTOMPLOT"
    mv -T "$work/source" "$OODSCOPE_QCUSTOMPLOT"
    rm -rf "$work"
}
