#!/usr/bin/env bash
# shellcheck disable=SC2016 # The conditions are awk's.
source "$(dirname "$0")/expect.sh"

# Columns 2 to 9 are the true and fitted alpha, beta, xi and negative log-likelihood.
every_row 'abs($3 - $2) < 0.02 && abs($5 / $4 - 1) < 0.1 && abs($7 - $6) < 0.02' \
    --agents 3 --trials 100000

# A maximum is at least as likely as the truth. By Wilks' theorem twice the gain is chi-squared
# with 3 degrees of freedom, which exceeds 26 once in 100,000 fits.
every_row '$9 <= $8 && 2 * ($8 - $9) < 26' --agents 20 --trials 2000

has_column 1 '1 2 3' --agents 3 --trials 200
follows_seed --agents 2 --trials 200

prints '--trials' --help
refuses '--trials takes a whole number from 1' --trials 0
refuses "unexpected argument '5'" 5
notices_a_full_disk --agents 1 --trials 200
