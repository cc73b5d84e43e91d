#!/usr/bin/env bash
# shellcheck disable=SC2016 # The conditions are awk's.
source "$(dirname "$0")/expect.sh"

# The documented vectors, then cases whose results are plain fractions.
has_column 3 '0.30719589 0.18632372 0.50648039' --beta 5 0.1 0 0.2
has_column 3 '0.33873917 0.66126083' 0.4 --beta=1.5 0.9 --xi 0.1
has_column 3 '0.50000000 0.00000000 0.50000000' --xi 0.5 -3 -inf -3
has_column 3 '1.00000000 0.00000000' --beta -1e308 -1 1
prints '0\.25000000  \|#{10}$' 0 0 0 0

# The scores are the logarithms of (0.1, 0.4, 0.2, 0.3), to 16 digits.
tenths=(-2.302585092994046 -0.916290731874155 -1.6094379124341 -1.203972804325936)
has_column 3 '0.00000000 0.57142857 0.00000000 0.42857143' --top-k 2 "${tenths[@]}"
has_column 3 '0.00000000 0.44444444 0.22222222 0.33333333' --top-p 0.75 "${tenths[@]}"
has_column 3 '0.00000000 0.57142857 0.00000000 0.42857143' --min-p 0.6 "${tenths[@]}"
# Of the three that top-k keeps, two hold 7/9.
has_column 3 '0.00000000 0.57142857 0.00000000 0.42857143' --top-k 3 --top-p 0.75 "${tenths[@]}"
# At beta = 2 the weights are (1, 16, 4, 9), and noise is shared among the survivors alone.
has_column 3 '0.00000000 0.64000000 0.00000000 0.36000000' --beta 2 --min-p 0.4 "${tenths[@]}"
has_column 3 '0.00000000 0.50000000 0.00000000 0.50000000' --xi 1 --top-k 2 "${tenths[@]}"
has_column 4 '1.000000 0.000000 0.000000' --draws 100 --top-k 1 5 5 5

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
refuses top_p --top-p 0 1
refuses min_p --min-p 2 1
refuses '--top-k takes a whole number from 0' --top-k -1 1

notices_a_full_disk 1 2
notices_a_full_disk --help
# More than one buffer of output.
notices_a_full_disk {1..1000}
