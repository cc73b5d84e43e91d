#!/usr/bin/env bash
source "$(dirname "$0")/expect.sh"

prints '^0.30719589 0.18632372 0.50648039$'
# shellcheck disable=SC2119 # It takes no arguments.
notices_a_full_disk
