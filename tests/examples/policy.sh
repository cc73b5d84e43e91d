#!/usr/bin/env bash
# shellcheck disable=SC2016 # The conditions are awk's.
source "$(dirname "$0")/expect.sh"

# The documented vectors, then cases whose results are plain fractions.
has_column 3 '0.30719589 0.18632372 0.50648039' --beta 5 0.1 0 0.2
has_column 3 '0.33873917 0.66126083' 0.4 --beta=1.5 0.9 --xi 0.1
has_column 3 '0.50000000 0.00000000 0.50000000' --xi 0.5 -3 -inf -3
has_column 3 '1.00000000 0.00000000' --beta -1e308 -1 1
prints '0\.25000000  \|#{10}$' 0 0 0 0

# A frequency's standard deviation is at most 0.0016 here, so the bound is five of them.
every_row 'abs($4 - $3) < 0.008' --beta 5 --xi 0.2 --draws 100000 0.1 0 0.2
has_column 4 '0.000000 1.000000' --draws 1000 --xi 1 -inf 0
follows_seed --draws 1000 1 2 3

prints '--beta .*default 1\)' --beta 3 --help
prints '^Usage: policy' -h

for typo in 0,1 1x '' - '1 2' -beta; do
    refuses "'$typo' is not a number" 1 "$typo"
    refuses "'$typo' is not a number" --beta "$typo" 1
done
for count in -1 1.5 nan 1e30; do
    refuses "--draws takes a whole number from 0 to 4294967295, not '$count'" --draws "$count" 1
done
refuses "'-1e999' is beyond the range" 0 -1e999
refuses "unknown flag '--bet'" --bet 1 2
refuses '--beta needs a value' 1 --beta
refuses 'at least one number' --beta 1
refuses beta --beta inf 1
refuses xi --xi 2 1
refuses NaN 1 nan
