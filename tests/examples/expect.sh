# shellcheck shell=bash
# Assertions about the example program whose path is the test's argument.
set -euo pipefail

if (($# == 0)); then
    echo "The example was not built, for lack of its optional dependency."
    exit 77
fi
program=$1

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# prints PATTERN ARGUMENT...: the program succeeds, and a line matches the extended expression.
prints() {
    local output
    output=$("$program" "${@:2}") || fail "'${*:2}' was refused"
    grep -qE -- "$1" <<<"$output" || fail "'${*:2}' printed no '$1' in: $output"
}

# refuses TEXT ARGUMENT...: the program exits with 1, and prints an error that holds TEXT.
refuses() {
    local output status=0
    output=$("$program" "${@:2}" 2>&1) || status=$?
    [[ $status == 1 && $output == error:*"$1"* ]] ||
        fail "'${*:2}' should be refused with '$1', but exited with $status: $output"
}

# notices_a_full_disk ARGUMENT...: the program exits with 1 if it cannot write. Without such a
# device, a closed output stands in.
notices_a_full_disk() {
    local status=0
    "$program" "$@" >/dev/null || fail "'$*' was refused"
    if [[ -c /dev/full ]]; then
        "$program" "$@" >/dev/full 2>/dev/null || status=$?
    else
        "$program" "$@" >&- 2>/dev/null || status=$?
    fi
    ((status == 1)) || fail "'$*' exited with $status when it could not write"
}

# column N ARGUMENT...: that column of the table's numbered rows, on one line.
column() {
    "$program" "${@:2}" | awk -v n="$1" '$1 ~ /^[0-9]+$/ { print $n }' | paste -sd ' ' -
}

# has_column N VALUES ARGUMENT...
has_column() {
    local got
    got=$(column "$1" "${@:3}")
    [[ $got == "$2" ]] || fail "'${*:3}' gave '$got' in column $1, not '$2'"
}

# every_row CONDITION ARGUMENT...: the table has rows, and the awk condition holds for each.
every_row() {
    "$program" "${@:2}" | awk "
        function abs(x) { return x < 0 ? -x : x }
        \$1 ~ /^[0-9]+\$/ { rows++; if (!($1)) { print; wrong++ } }
        END { exit !rows || wrong }" || fail "'${*:2}' does not give $1 in every row"
}

# follows_seed ARGUMENT...: the output is the same for one seed, and differs for another.
follows_seed() {
    local first again other
    first=$("$program" --seed 7 "$@")
    again=$("$program" --seed 7 "$@")
    other=$("$program" --seed 8 "$@")
    [[ $first == "$again" && $first != "$other" ]] || fail "'$*' does not follow its seed"
}
