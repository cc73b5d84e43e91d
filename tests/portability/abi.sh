# shellcheck shell=bash disable=SC2154 # examples/setup.sh sets root.
# Holds a build against the lists in abi/.
source "$root/tests/linking/caller.sh"

lists=$root/tests/portability/abi
export LC_ALL=C

# matches LIST: its lines are those of the standard input.
matches() { diff -u "$lists/$1.txt" -; }

# none_of COMPLAINT: fails if the standard input has any line.
none_of() {
    local lines
    lines=$(cat)
    [[ -z $lines ]] || die "$1: $lines"
}

# symbols NM_ARGUMENT...: sorted, without versions or the weak references of the C runtime.
symbols() {
    nm --portability "$@" | awk 'NF > 1 && $2 != "w" { sub(/@.*/, "", $1); print $1 }' | sort -u
}

# check_elf BUILD_DIR
check_elf() {
    local shared=$1/src/libsoftmax.so archive=$1/src/libsoftmax.a
    symbols --dynamic --defined-only "$shared" | matches exports
    needed_libraries "$shared" | sed '/^lib[cm]\.so/d' | none_of "Needs more than libc and libm"
    symbols --dynamic --undefined-only "$shared" | comm -23 - "$lists/imports.txt" |
        none_of "Imports what abi/imports.txt does not allow"

    # Hidden symbols still clash in a static link. Those with two underscores are the compiler's.
    symbols --extern-only --defined-only "$archive" | sed -E '/^(softmax_|__)/d' |
        none_of "Defines symbols without the softmax_ prefix"
}

# check_dll FILE
check_dll() {
    x86_64-w64-mingw32-objdump -p "$1" |
        sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/ s/^\s.* //p' | matches exports
}

# layouts TARGET: the offsets, types and sizes in every public struct.
layouts() {
    clang --target="$1" -ffreestanding -fsyntax-only -Xclang -fdump-record-layouts-complete \
        "$root/include/softmax.h" | sed -n '/0 | struct softmax_/,/sizeof=/p'
}

check_header() {
    layouts x86_64-linux-gnu | matches layouts-64
    layouts arm-none-eabi | matches layouts-32
    grep -oE 'SOFTMAX_\w+ = [0-9]+' "$root/include/softmax.h" | matches statuses
}
