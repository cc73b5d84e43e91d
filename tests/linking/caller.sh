# shellcheck shell=bash disable=SC2154 # examples/setup.sh sets root.
# Checks on a build of caller.c.

# gives_expected COMMAND...
gives_expected() {
    "$@" | diff -u --strip-trailing-cr "$root/tests/linking/caller.expected" -
}

# needed_libraries ELF_FILE
needed_libraries() {
    readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}

# is_static ELF_FILE
is_static() {
    local needed
    needed=$(needed_libraries "$1")
    [[ -z $needed ]] || die "$1 is not static: it needs $needed"
}

# drops_unused_code ELF_FILE: it holds an operation that caller.c calls, and not one that it does not.
drops_unused_code() {
    local names
    names=$(nm "$1")
    [[ $names == *softmax_compute* && $names != *log_likelihood* ]] || die "$1 holds unused code"
}

# image_size ELF_FILE: the bytes of code, constants and initial data.
image_size() { size "$1" | awk 'NR == 2 { print $1 + $2 }'; }
