/* Functions to serve as an executor's run. */
#ifndef TESTS_SCHEDULERS_H
#define TESTS_SCHEDULERS_H

#include <stddef.h>

/* On the calling thread. It adds the number of tasks to the size_t `context`. */
void run_in_reverse(void *context, void (*task)(void *, size_t), void *arg, size_t count);

/* The calling thread takes no task, so a uniform drawn in one would be missed. */
void run_on_threads(void *context, void (*task)(void *, size_t), void *arg, size_t count);

#endif
