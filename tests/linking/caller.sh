# shellcheck shell=bash disable=SC2154 # examples/setup.sh sets root.
# Checks on a build of caller.c.

# gives_expected COMMAND...
gives_expected() {
    "$@" | diff -u "$root/tests/linking/caller.expected" -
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
