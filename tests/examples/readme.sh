#!/usr/bin/env bash
# readme.sh README SOURCE: the README's C code is that source, which the build compiles.
set -euo pipefail

awk '/^```/ { inside = $0 == "```c"; next } inside' "$1" | diff -u - "$2"
