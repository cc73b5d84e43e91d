# shellcheck shell=bash
# Sets Rust up for the scripts that source this file.
# shellcheck source=examples/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

rust_dir=$root/build-rust
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")

has_rust() {
    local version
    version=$(cargo --version 2>/dev/null) &&
        printf '%s\n' "cargo $oldest_rust" "$version" | sort --check=quiet --version-sort
}

need_rust() {
    need gcc libc6-dev
    if has_apt; then need librust-cc-dev; fi
    has_rust && return
    # Debian 12 keeps a current Rust under these names.
    if grep -qs '^12\.' /etc/debian_version; then need {rustc,cargo}-web; else need rustc cargo; fi
    PATH=/usr/bin:$PATH
    has_rust || die "The crate needs Rust $oldest_rust or later; rustup installs it."
}

# run_cargo COMMAND [ARGUMENT...]: on Debian the cc crate is the system's, so nothing is downloaded.
run_cargo() {
    local options=()
    if has_apt; then
        options=(--config 'source.crates-io.replace-with="debian"'
            --config 'source.debian.directory="/usr/share/cargo/registry"')
    fi
    CARGO_TARGET_DIR=$rust_dir/target cargo "$1" "${options[@]}" "${@:2}"
}

# cargo_crate COMMAND [ARGUMENT...]: runs cargo on the checkout's crate through a folder of links.
# That keeps Cargo.lock, which then names Debian's cc, apart from one that a plain cargo writes.
cargo_crate() (
    mkdir -p "$rust_dir/crate" && cd "$rust_dir/crate" || exit
    for entry in Cargo.toml bindings docs examples include src tests; do
        [[ -e $entry ]] || ln -sfn "../../$entry" "$entry"
    done
    run_cargo "$@"
)
