# shellcheck shell=bash
# Runs a script's jobs, which are its functions named job_NAME.

# shellcheck source=examples/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../examples/setup.sh"

# run_jobs [NAME...]: all jobs if none is named. One that fails does not stop the others.
run_jobs() {
    local all name start status failed=()
    mapfile -t all < <(compgen -A function job_ | sed 's/^job_//')
    (($#)) || set -- "${all[@]}"
    for name; do
        declare -F "job_$name" >/dev/null || die "Usage: $0 [JOB...], with jobs from: ${all[*]}"
    done

    for name; do
        echo "== $name"
        start=$SECONDS
        # Under `if` or `||`, bash would ignore a failure in the middle of the job.
        set +e
        (set -e && "job_$name")
        status=$?
        set -e
        echo "== $name: exit status $status after $((SECONDS - start)) s"
        ((status == 0)) || failed+=("$name")
    done
    ((${#failed[@]} == 0)) || die "Failed: ${failed[*]}"
}
