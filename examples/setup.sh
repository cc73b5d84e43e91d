# shellcheck shell=bash
# Installs packages and builds the checkout, for the scripts that source this file. All progress
# goes to stderr, which leaves stdout to the program that the script runs.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # The run scripts share it, so that the library is compiled once.
run_dir=$root/build-run

die() {
    echo "$*" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

has_apt() { [[ -f /etc/debian_version ]]; }

# Whether a Debian package is installed or, on another system, what it would provide.
has_package() {
    if has_apt; then
        # A bare name would also match another architecture's package.
        local arch=${1#*:}
        [[ $1 == *:* ]] || arch="all|$(dpkg --print-architecture)"
        dpkg-query --show --showformat '${db:Status-Status} ${Architecture}\n' "$1" |
            grep -Ex "installed ($arch)"
        return
    fi
    case $1 in
    gcc | libc6-dev) command -v "${CC:-cc}" ;;
    lib*-dev) local name=${1#lib} && pkg-config --exists "${name%-dev}" ;;
    python3-*) python3 -c "import ${1#python3-}" ;;
    r-base*) command -v Rscript ;;
    r-cran-*) Rscript -e "library(${1#r-cran-})" ;;
    *) command -v "$1" ;;
    esac
} &>/dev/null

# Scripts that run at once take turns, by a lock on this file.
apt_get() {
    as_root flock "$root/examples/setup.sh" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=600 "$@"
}

# need PACKAGE...: installs the Debian packages that are missing, or stops and names them.
need() {
    local package missing=()
    for package; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    has_apt || die "Install your system's equivalent of these Debian packages: ${missing[*]}"
    echo "Installing with apt-get: ${missing[*]}"
    apt_get update
    apt_get install --no-install-recommends "${missing[@]}" >/dev/null
} >&2

# configure DIR [MESON OPTION...]: a relative DIR is in the checkout. Configuring anew each time
# lets meson find packages that were installed since.
configure() (
    need gcc libc6-dev meson pkg-config
    cd "$root" || exit
    if [[ -f $1/build.ninja ]]; then set -- --reconfigure "$@"; fi
    log=$(meson setup "$@" 2>&1) || die "$log"
)

# compile DIR [TARGET...]
compile() (
    cd "$root" && meson compile -C "$@" >&2
)

# build DIR [MESON OPTION...]
build() {
    configure "$@" && compile "$1"
}
