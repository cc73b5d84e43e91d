#!/usr/bin/env bash
source "$(dirname "$0")/expect.sh"

prints '^0.30719589 0.18632372 0.50648039$'
