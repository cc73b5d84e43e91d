# shellcheck shell=bash
# Sets R up for the scripts that source this file.
# shellcheck source=examples/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

r_dir=$root/build-r

need_r() {
    need r-base-core gcc libc6-dev make
    export MAKEFLAGS=${MAKEFLAGS:--j$(getconf _NPROCESSORS_ONLN)}
}

# Installs the package in $r_dir if it has changed, and lets Rscript find it there.
use_r_package() {
    need_r
    local library=$r_dir/library log
    # An interrupted install leaves the package's directory empty.
    if [[ ! -d $library/softmax/libs ||
        -n $(find -L "$root/bindings/r" -newer "$library/softmax") ]]; then
        echo "Compiling the R package" >&2
        rm -rf "$library" "$r_dir"/softmax_*.tar.gz
        mkdir -p "$library"
        log=$(cd "$r_dir" && R CMD build "$root/bindings/r" 2>&1 &&
            R CMD INSTALL --library="$library" softmax_*.tar.gz 2>&1) || die "$log"
    fi
    export R_LIBS=$library${R_LIBS:+:$R_LIBS}
}
