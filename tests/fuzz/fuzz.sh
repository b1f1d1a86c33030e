# shellcheck shell=bash
# Fuzzes the readers of users' files. What a run learns stays in build/fuzz, and the next goes on from there.

build_fuzzer() { # CHECKOUT
    local clang
    clang=$(environment fuzz "$1/packaging/env/fuzz.txt")/bin/clang++
    cmake -S "$1/tests/fuzz" -B "$1/build/fuzz" -G Ninja --log-level=WARNING \
        "-DCMAKE_CXX_COMPILER=$clang" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
    ninja -C "$1/build/fuzz" -j "$(nproc)"
}

run_fuzzer() { # CHECKOUT SECONDS [TARGET…]
    local build=$1/build/fuzz seconds=$2 target targets=("${@:3}")
    [[ $seconds =~ ^[1-9][0-9]*$ ]] || die "give the seconds for each target as a whole number"
    ((${#targets[@]} > 0)) || targets=(checkpoint safetensors labels classes threshold threshold-arrays workspace)
    for target in "${targets[@]}"; do
        mkdir -p "$build/$target"
        (cd "$build/$target" && ../oodscope-fuzz corpus "-max_total_time=$seconds" -timeout=5 \
            -malloc_limit_mb=200 -max_len=20000 2>log) || {
            tail -n 60 "$build/$target/log" >&2
            die "$target failed; its input and log are in $build/$target"
        }
        echo "$target: $(grep -E '^#[0-9]+.DONE' "$build/$target/log")"
    done
}
