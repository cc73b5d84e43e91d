# shellcheck shell=bash
# Runs a script's jobs, which are its functions named job_NAME.

# shellcheck source=examples/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../examples/setup.sh"

tools=$root/build-tools
skipped=99 # not 77, with which a test program says that it lacks a back end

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

# skip REASON: ends a job that cannot be run here.
skip() {
    echo "Skipped: $*"
    exit $skipped
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local log
    log=$("$@" 2>&1) || die "$log"
}

list_jobs() { compgen -A function job_ | sed 's/^job_//'; }

# run_job NAME REPORT: adds a line with the verdict and the time to that file.
run_job() {
    local start=$SECONDS status verdict
    echo "== $1"
    # Under `if`, `&&` or `||`, bash would ignore a failure in the middle of the job.
    set +e
    (set -e && "job_$1")
    status=$?
    set -e
    case $status in
    0) verdict=passed ;;
    "$skipped") verdict=skipped ;;
    *) verdict=FAILED ;;
    esac
    printf '%-7s %4d s  %s\n' $verdict $((SECONDS - start)) "$1" | tee -a "$2"
}

# run_jobs [NAME...]: all jobs if none is named. One that fails does not stop the others. A script
# whose jobs share no files may raise at_once.
at_once=1
run_jobs() {
    local all name report
    mapfile -t all < <(list_jobs)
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
        (run_job "$name" "$report" 2>&1 | sed -u "s/^/[$name] /") &
    done
    wait

    local failed=$(($# - $(grep -cv ^FAILED "$report" || true)))
    (($# == 1)) || printf '\n%s\n%d of %d failed, in %d s\n' "$(<"$report")" $failed $# $SECONDS
    rm "$report"
    ((failed == 0)) || exit 1
}
