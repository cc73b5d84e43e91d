# shellcheck shell=bash disable=SC2154 # examples/setup.sh sets root, and the run script out.
# Builds the plain sources with any compiler and flags, and compares their results with those of
# the default build, which is the one that the test suite holds to the error bounds.

mapfile -t sources < <(find "$root/src" -name '*.c' | sort)
digest_sources=("$root"/tests/unit/digest.c "$root"/tests/harness/{backends,dice,inputs,invoke,problem}.c)
includes=(-I"$root"/{include,src,tests/harness})
default_dir=$root/build-default

# default_build TARGET...
default_build() {
    need libcmocka-dev
    [[ -f $default_dir/build.ninja ]] || configure "$default_dir" -Dtests=true
    quietly compile "$default_dir" "$@"
}

# compile_objects DIR COMPILER FLAG...: stops at the first error.
compile_objects() (
    rm -rf "$1" && mkdir -p "$1" && cd "$1" || exit
    printf '%s\0' "${sources[@]}" |
        xargs -0 -n 1 -P "$(nproc)" sh -c '"$@" || exit 255' sh "${@:2}" -I"$root/include" -c
)

# link_digest DIR COMPILER FLAG...: its inputs must round alike everywhere, whatever the flags.
link_digest() {
    local objects
    mapfile -t objects < <(find "$1" -name '*.o' -o -name '*.obj')
    "${@:2}" -O2 -fno-fast-math -ffp-contract=off "${includes[@]}" \
        "${digest_sources[@]}" "${objects[@]}" -lm -o "$1/digest.exe"
}

# build_digest DIR COMPILER FLAG...
build_digest() { compile_objects "$@" && link_digest "$@"; }

# native_digest BACKEND
native_digest() {
    local saved=$default_dir/digest-$1.txt
    default_build digest
    if [[ ! $saved -nt $default_dir/tests/unit/digest ]]; then
        "$default_dir/tests/unit/digest" "$1" >"$saved.new"
        mv "$saved.new" "$saved"
    fi
    cat "$saved"
}

# prints DIGEST COMMAND...
prints() {
    "${@:2}" | diff -u --strip-trailing-cr <(echo "$1") - || die "Other bits from: ${*:2}"
}

# floats_of COMMAND...: the digest that it prints, without the doubles.
floats_of() { "$@" | sed 's/ f64 [0-9a-f]*//'; }

# same_bits BACKEND COMMAND...: the digest that it runs matches the default build's. All vector
# back ends must match AVX2.
same_bits() {
    local want
    if [[ $1 == portable ]]; then want=$(native_digest portable); else want=$(native_digest avx2); fi
    prints "$want" "${@:2}" "$1"
}

has_avx512() { grep -qw avx512dq /proc/cpuinfo; }

# same_bits_on_x86 COMMAND...: on each back end that this CPU has.
same_bits_on_x86() {
    same_bits portable "$@"
    same_bits avx2 "$@"
    if has_avx512; then same_bits avx512 "$@"; fi
}

# computes_rightly COMPILER FLAG...
computes_rightly() {
    build_digest "$out" "$@"
    same_bits_on_x86 "$out/digest.exe"
    echo "same bits: $*"
}

# rightly_or_not_at_all COMPILER FLAG...: a refusal must be the library's own, with its reason.
rightly_or_not_at_all() {
    local log
    if log=$(build_digest "$out" "$@" 2>&1); then
        same_bits_on_x86 "$out/digest.exe"
        echo "same bits: $*"
    else
        grep -qE 'error.*libsoftmax[^/]* ' <<<"$log" || die "$* failed without a reason: $log"
        echo "refused:   $*"
    fi
}
