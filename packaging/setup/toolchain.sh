# shellcheck shell=bash
# Makes and enters the private conda-forge environments. They lie outside the checkout, so that clones share them.

toolchain=${OODSCOPE_TOOLCHAIN:-${XDG_CACHE_HOME:-$HOME/.cache}/oodscope-toolchain}

say() { printf 'oodscope: %s\n' "$*" >&2; }
die() { say "$@"; exit 1; }

download() { # URL FILE
    curl --fail --silent --show-error --location --connect-timeout 15 --output "$2" "$1"
}

has_checksum() { # FILE SHA256
    [[ $(sha256sum <"$1") == "$2 "* ]]
}

find_installer() {
    command -v micromamba || command -v mamba || command -v conda || {
        local program=$toolchain/micromamba
        local url=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-64
        if [[ ! -x $program ]]; then
            say "downloading micromamba"
            download "$url" "$program.part" || die "could not download micromamba; put micromamba, mamba or conda on the PATH"
            has_checksum "$program.part" 9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b || die "the micromamba download has the wrong checksum"
            chmod +x "$program.part"
            mv "$program.part" "$program"
        fi
        echo "$program"
    }
}

# Prints the prefix of the environment that the package lists describe, making it first if need be.
environment() { # NAME LIST…
    local name=$1 prefix installer packages
    shift
    mapfile -t packages < <(grep -hv '^#' "$@")
    prefix=$toolchain/$name-$(printf '%s\n' "${packages[@]}" | sha256sum | cut -c1-8)
    mkdir -p "$toolchain"
    (
        flock 9
        [[ -e $prefix/.complete ]] && exit
        say "installing the $name environment in $prefix (once)"
        installer=$(find_installer) || exit
        rm -rf "$prefix"
        # The override lets the CUDA variant install on a machine with no driver.
        MAMBA_ROOT_PREFIX=$toolchain/mamba CONDA_OVERRIDE_CUDA=13.0 \
            "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
            "${packages[@]}" >&2 || die "the $name environment could not be installed"
        touch "$prefix/.complete"
    ) 9>"$toolchain/lock" || return
    echo "$prefix"
}

# CUDA 13 needs driver 580 or later.
default_variant() {
    local driver
    driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null | head -n 1) || true
    if [[ ! $driver =~ ^([0-9]+)\. ]]; then
        echo cpu
    elif ((BASH_REMATCH[1] >= 580)); then
        echo cuda
    else
        say "NVIDIA driver $driver is older than 580, so the CPU is used"
        echo cpu
    fi
}

enter_toolchain() { # CHECKOUT
    [[ $(uname -sm) == "Linux x86_64" ]] || die "./run sets up Linux on x86-64 only"
    export OODSCOPE_VARIANT=${OODSCOPE_VARIANT:-$(default_variant)}
    [[ $OODSCOPE_VARIANT == cpu || $OODSCOPE_VARIANT == cuda ]] || die "OODSCOPE_VARIANT must be cpu or cuda"
    OODSCOPE_PREFIX=$(environment "$OODSCOPE_VARIANT" "$1/packaging/env/common.txt" "$1/packaging/env/$OODSCOPE_VARIANT.txt")
    export OODSCOPE_PREFIX
    export PATH=$OODSCOPE_PREFIX/bin:$PATH
    export CXX=$OODSCOPE_PREFIX/bin/x86_64-conda-linux-gnu-g++
    export CCACHE_DIR=$toolchain/ccache CCACHE_BASEDIR=$1 CCACHE_NOHASHDIR=1
}
