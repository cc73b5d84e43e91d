#!/usr/bin/env bash
# shellcheck disable=SC2016 # The conditions are awk's.
source "$(dirname "$0")/expect.sh"

# The shortest way out has 8 moves, so the best return is 0.9^7 = 0.4783. The policy starts far
# from it, ends within 4%, and never beats it.
for seed in 1 2 3 4 5; do
    every_row '$3 == 0.4783 && $2 <= $3 && ($1 > 0 || $2 < 0.15) && ($1 < 99 || $2 > 0.96 * $3)' \
        --seed $seed
done
has_column 1 '0 10 20 30 40 50 60 70 80 90 99'
follows_seed --updates 11

refuses '--updates takes a whole number from 1' --updates 0
notices_a_full_disk --updates 1
