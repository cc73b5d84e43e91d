#!/usr/bin/env bash
# shellcheck disable=SC2016 # The condition is awk's.
source "$(dirname "$0")/expect.sh"

has_column 3 '0.30719589 0.18632372 0.50648039' 0.5 0 1
# (1/2, 1/2, 0) clamps to (1/2, 1/2, 1/4), and (1, 0) to (0.6, 0.2).
has_column 3 '0.40000000 0.40000000 0.20000000' --min-prob 0.25 -1 -1 -inf
has_column 3 '0.75000000 0.25000000' --min-prob 0.2 --max-prob 0.6 0 -inf

# Five standard deviations of a frequency.
every_row 'abs($4 - $3) < 0.008' --min-prob 0.25 --draws 100000 -1 -1 -inf
follows_seed --draws 1000 1 2 3

prints '--min-prob' --help
refuses "'0,1' is not a number" 0,1
refuses min_prob --min-prob 0.6 --max-prob 0.5 1 2
notices_a_full_disk 1 2
