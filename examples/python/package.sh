# shellcheck shell=bash
# Builds the checkout's Python package without installing it. Unlike pip, this needs no index and no
# meson-python, and compiles the C library once for any number of interpreters.
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

# use_package PYTHON DIR: builds in DIR, and sets PYTHONPATH for that interpreter.
use_package() {
    local python=$1 dir=$2 source=$root/bindings/python facts
    facts=$("$python" -c 'import numpy, sysconfig
print(sysconfig.get_config_var("SOABI") + "-numpy-" + numpy.__version__)
print(sysconfig.get_path("include"), numpy.get_include(), sep="\n")') ||
        die "$python must be Python 3.10 or later, with NumPy."
    mapfile -t facts <<<"$facts"
    [[ -f ${facts[1]}/Python.h ]] || die "$python lacks its headers: there is no ${facts[1]}/Python.h"

    configure "$dir"
    compile "$dir" softmax:static_library
    local site=$dir/python/${facts[0]} library=$dir/src/libsoftmax.a
    local extension=$site/softmax/_core.so
    mkdir -p "$site"/{softmax,libsoftmax.dist-info}
    ln -sf "$source"/softmax/*.py "$site/softmax"
    # numba finds the package by this entry point, which pyproject.toml declares too.
    echo "Name: libsoftmax" >"$site/libsoftmax.dist-info/METADATA"
    printf '[numba_extensions]\ninit = softmax._numba:register\n' \
        >"$site/libsoftmax.dist-info/entry_points.txt"
    if [[ ! -f $extension || -n $(find "$source/src" "$library" -newer "$extension") ]]; then
        "${CC:-cc}" -O3 -DNDEBUG -shared -fPIC -fvisibility=hidden -I"$root/include" \
            -isystem "${facts[1]}" -isystem "${facts[2]}" "$source"/src/*.c "$library" -lm \
            -Wl,--exclude-libs,ALL -o "$extension"
    fi
    export PYTHONPATH=$site${PYTHONPATH:+:$PYTHONPATH}
}
