#!/usr/bin/env bash
# readme.sh README SOURCE: the README's C code is that source, which the build compiles.
set -euo pipefail

"$(dirname "$0")/c_blocks.sh" "$1" | diff -u - "$2"
