#!/usr/bin/env bash
source "$(dirname "$0")/expect.sh"

OMP_NUM_THREADS=3 prints '^[1-9][0-9]* tasks on 3 threads gave the same bits'
prints 'ran on the calling thread' --rows 2 --cols 2
refuses '--rows takes a whole number from 1' --rows 0
notices_a_full_disk --rows 2
