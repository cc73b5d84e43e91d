# shellcheck shell=bash
# Runs a script's jobs, which are its functions named job_NAME.

# shellcheck source=examples/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../examples/setup.sh"

tools=$root/build-tools

# need_conda NAME PACKAGE...: what Debian lacks or has only in an old release, in $tools/NAME.
need_conda() (
    command -v micromamba >/dev/null || die "Install micromamba, to get from conda-forge: ${*:2}"
    mkdir -p "$tools"
    exec 9<"$tools" && flock 9
    [[ -f $tools/$1.packages && $(<"$tools/$1.packages") == "${*:2}" ]] && return
    echo "Installing with micromamba: ${*:2}"
    rm -rf "${tools:?}/$1"
    micromamba create --yes --quiet --prefix "$tools/$1" --override-channels --channel conda-forge \
        "${@:2}" && echo "${*:2}" >"$tools/$1.packages"
) >&2

# run_job NAME REPORT: adds a line with the verdict and the time to that file.
run_job() {
    local start=$SECONDS status verdict=FAILED
    echo "== $1"
    # Under `if`, `&&` or `||`, bash would ignore a failure in the middle of the job.
    set +e
    (set -e && "job_$1")
    status=$?
    set -e
    ((status)) || verdict=passed
    printf '%-6s %5d s  %s\n' $verdict $((SECONDS - start)) "$1" | tee -a "$2"
}

# run_jobs [-j COUNT] [NAME...]: all jobs if none is named, COUNT at a time. One that fails does not
# stop the others.
run_jobs() {
    local all name report at_once=1
    if [[ ${1-} == -j ]]; then at_once=$2 && shift 2; fi
    mapfile -t all < <(compgen -A function job_ | sed 's/^job_//')
    (($#)) || set -- "${all[@]}"
    for name; do
        declare -F "job_$name" >/dev/null || die "Usage: $0 [JOB...], with jobs from: ${all[*]}"
    done

    report=$(mktemp)
    for name; do
        if ((at_once == 1)); then
            run_job "$name" "$report"
            continue
        fi
        while (($(jobs -rp | wc -l) >= at_once)); do wait -n || true; done
        # Held back, so that the output of two jobs is not mixed.
        printf '%s\n' "$(run_job "$name" "$report" 2>&1)" &
    done
    wait

    local passed
    passed=$(grep -c ^passed "$report") || true
    (($# == 1)) || printf '\n%s\n%d of %d passed in %d s\n' "$(<"$report")" "$passed" $# $SECONDS
    rm "$report"
    ((passed == $#)) || exit 1
}
