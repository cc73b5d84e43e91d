/* The host's floating-point mode: flushing subnormals, and trapping exceptions. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include <stdbool.h>

/* This thread's whole mode, without the flags that record past exceptions. */
typedef struct fp_mode {
    unsigned long control; /* of the vector unit */
    int rounding, traps;
} fp_mode;

fp_mode current_mode(void);
bool is_current(fp_mode mode);
void restore_mode(fp_mode mode);

/* Each returns false if this machine cannot. */
bool start_flushing(void);
bool start_trapping(void); /* invalid, divide-by-zero and overflow */

/* Calls function(argument) on any thread, and returns false if a trap cut it short. */
bool survives(void (*function)(void *), void *argument);

/* Whether a division by zero really traps here. */
bool can_trap(void);

#endif
