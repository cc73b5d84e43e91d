# shellcheck shell=bash
# Lets a test install the project as a user does, by a git URL and from outside the checkout.
# shellcheck source=tests/jobs.sh
source "$(dirname "${BASH_SOURCE[0]}")/jobs.sh"

# Moves to a temporary folder, and sets $url to a repository of the checkout's present files.
enter_snapshot() {
    need git
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    cd "$outside" || exit
    git init --quiet repository
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" --create --null --ignore-failed-read --files-from - |
        tar -C repository --extract
    git -C repository add --all
    git -C repository -c user.name=test -c user.email=test@libsoftmax.invalid \
        commit --quiet -m Snapshot
    # shellcheck disable=SC2034 # For the caller.
    url=file://$outside/repository
}

# expect_policy COMMAND...: it must print the documented policy.
expect_policy() {
    local output
    output=$("$@")
    [[ $output == *0.30719589*0.18632372*0.50648039* ]] || die "Wrong policy in: $output"
}
