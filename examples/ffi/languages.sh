# shellcheck shell=bash
# Sets each language up to call the library that SOFTMAX_LIBRARY names.
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

ffi=$root/examples/ffi
library_dir() { dirname "${SOFTMAX_LIBRARY:?must name the built libsoftmax.so}"; }

# use_python DEBIAN_PACKAGE...: sets PYTHON, unless the user has and so brings the packages too.
use_python() {
    if [[ -z ${PYTHON-} ]]; then
        need "$@"
        # Only the system's interpreter sees Debian's packages.
        if has_apt; then PYTHON=/usr/bin/python3; else PYTHON=python3; fi
    fi
    export PYTHONPATH=$ffi/python${PYTHONPATH:+:$PYTHONPATH}
}

# Installs the R package beside the library, where Rscript then finds it.
use_r() {
    need r-base-core gcc libc6-dev make
    local lib packages log
    lib=$(library_dir)
    packages=$lib/r
    # R compiles in the package's directory, so it gets a copy.
    if [[ ! -d $packages/softmax || -n $(find "$ffi/r" "$root/include" -newer "$packages/softmax") ]]; then
        rm -rf "$packages"
        mkdir "$packages"
        cp -R "$ffi/r" "$packages/source"
        log=$(PKG_CPPFLAGS="-I'$root/include'" PKG_LIBS="-L'$lib' -Wl,-rpath,'$lib' -lsoftmax" \
            R CMD INSTALL --library="$packages" "$packages/source" 2>&1) || die "$log"
    fi
    export R_LIBS=$packages${R_LIBS:+:$R_LIBS}
}

# run_rust SOURCE [RUSTC OPTION...]
run_rust() {
    command -v rustc >/dev/null || need rustc
    local lib program
    lib=$(library_dir)
    program=$lib/rust-$(basename "$1" .rs)
    rustc --edition 2021 -O -L "$lib" -C "link-arg=-Wl,-rpath,$lib" -o "$program" "$@"
    "$program"
}
