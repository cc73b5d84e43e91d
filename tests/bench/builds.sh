# shellcheck shell=bash
# Builds what the benchmark opens, in build-bench/.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$here/../../examples/setup.sh"
out=$root/build-bench

export SOFTMAX_CONTENDERS=$out/tests/bench/libcontenders.so
# Nobody should pay for fresh pages on every call.
export MALLOC_MMAP_THRESHOLD_=$((32 << 20)) MALLOC_TRIM_THRESHOLD_=$((1 << 30))

# link_selectable SOURCES BUILD: the shipped objects, with the harness's select_backend.
link_selectable() {
    "${CC:-cc}" -shared -fPIC -I"$1/include" -I"$1/src" "$1/tests/harness/backends.c" \
        -Wl,--whole-archive "$2/src/libsoftmax.a" -Wl,--no-whole-archive,-Bsymbolic -lm \
        -o "$2/selectable.so"
}

# prepare [COMMIT]: builds this checkout and that commit, and sets `builds` for compare.py.
prepare() {
    need libcmocka-dev
    [[ -f $out/build.ninja ]] || configure "$out" -Dtests=true
    ninja -C "$out" tests/bench/libcontenders.so src/libsoftmax.a >&2
    link_selectable "$root" "$out"
    builds=(--library "$out/selectable.so")
    [[ $1 ]] || return 0

    need git
    local commit other
    commit=$(git -C "$root" rev-parse --short "$1^{commit}")
    other=$out/commit-$commit
    if [[ ! -f $other/build/selectable.so ]]; then
        mkdir -p "$other"
        git -C "$root" archive "$commit" | tar -xC "$other"
        build "$other/build" "$other"
        link_selectable "$other" "$other/build"
    fi
    builds+=(--against "$other/build/selectable.so")
}
