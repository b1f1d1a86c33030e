# shellcheck shell=bash disable=SC2154 # run sets $checkout and $folder
# The three ways to install. Each but the conda package starts from a finished build in $folder.

project_version() { sed -n 's/^project(oodscope VERSION \([0-9.]*\) .*/\1/p' "$checkout/CMakeLists.txt"; }

# The shared list, less what openblas.txt replaces.
without_mkl() { grep -v '^#\|cpu_mkl' "$checkout/packaging/env/common.txt" && cat "$checkout/packaging/env/openblas.txt"; }

stage() { # STAGE ENVIRONMENT [--to-ship]
    rm -rf "$1"
    cmake --install "$folder" --prefix "$1" >/dev/null
    python -B "$checkout/packaging/bundle/bundle.py" "$@"
}

install_in() { # PREFIX
    local prefix staged=$folder/stage desktop_entry=org.oodscope.oodscope.desktop
    mkdir -p "$1" && [[ -w $1 ]] || die "$1 cannot be written; choose a prefix of your own, such as ~/.local"
    prefix=$(cd "$1" && pwd)
    stage "$staged" "$OODSCOPE_PREFIX"
    # A menu may not have the prefix on its PATH.
    "$checkout/packaging/bundle/menu-entry.sh" "$prefix" <"$checkout/packaging/desktop/$desktop_entry" \
        >"$staged/share/applications/$desktop_entry"
    rm -rf "$prefix/lib/oodscope" "$prefix/share/doc/oodscope"
    cp -R --remove-destination "$staged/." "$prefix"
    rm -rf "$staged"
    ! command -v update-mime-database >/dev/null || update-mime-database "$prefix/share/mime" 2>/dev/null
    ! command -v update-desktop-database >/dev/null || update-desktop-database "$prefix/share/applications"
    say "installed $prefix/bin/oodscope and $prefix/bin/oodscope-cli"
}

# The programs call no BLAS themselves, so they run on OpenBLAS builds of the libraries that they were linked with.
make_archive() {
    local name libraries out=$checkout/build/packages
    name=oodscope-$(project_version)-linux-x86_64
    libraries=$(environment openblas <(without_mkl))
    stage "$out/$name" "$libraries" --to-ship
    cp "$checkout/packaging/bundle/add-to-desktop.sh" "$out/$name"
    cp "$checkout/packaging/bundle/menu-entry.sh" "$out/$name/lib/oodscope"
    # Whoever is given the programs must be given their source.
    mkdir "$out/$name/source"
    git -C "$checkout" ls-files -z --cached --others --exclude-standard |
        tar -czf "$out/$name/source/oodscope.tar.gz" -C "$checkout" --transform 's,^,oodscope/,' --null -T -
    tar -czf "$out/$name/source/qcustomplot.tar.gz" -C "$OODSCOPE_QCUSTOMPLOT" qcustomplot.cpp qcustomplot.h
    cp "$OODSCOPE_OPENCV/source.tar.gz" "$out/$name/source/opencv.tar.gz"
    cp -R "$OODSCOPE_OPENCV/share/licenses/opencv4" "$out/$name/share/doc/oodscope/bundled/opencv"
    tar -xzf "$OODSCOPE_OPENCV/source.tar.gz" -C "$out/$name/share/doc/oodscope/bundled" opencv/LICENSE
    tar -czf "$out/$name.tar.gz" -C "$out" --owner=0 --group=0 "$name"
    rm -rf "${out:?}/$name"
    echo "$out/$name.tar.gz"
}

# The recipe names its packages, and takes their versions from the same lists as every other build.
make_conda_package() { # RATTLER_BUILD_FLAG…
    local tools out=$checkout/build/packages
    tools=$(environment conda "$checkout/packaging/env/conda.txt")
    fetch_qcustomplot
    mkdir -p "$out/conda"
    without_mkl | awk -F= '!/^#/ { printf "%s: [\"%s.* %s\"]\n", $1, $2, $3 ? $3 : "*" }' >"$out/pins.yaml"
    OODSCOPE_VERSION=$(project_version) PATH=$tools/bin:$PATH RATTLER_CACHE_DIR=$toolchain/rattler \
        rattler-build build --recipe "$checkout/packaging/conda/recipe.yaml" --variant-config "$out/pins.yaml" \
        --channel conda-forge --output-dir "$out/conda" "$@"
}
