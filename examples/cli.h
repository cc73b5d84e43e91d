/* The command line of the example programs. Whatever fails here prints why and exits. */
#ifndef CLI_H
#define CLI_H

#include <softmax.h>

/* A flag that takes a number, as "--name 5" or "--name=5". A list ends with a NULL name. */
typedef struct flag {
    const char *name, *help;
    double *value;      /* holds the default until the flag is given */
    double least, most; /* if most is set, the value is a whole number in this range */
} flag;

/* Reads the flags, and answers --help with `usage` and a line for each. The other arguments go to
 * `numbers`, which has room for argc, and their count is returned. There must be at least one, or
 * none if `numbers` is NULL. */
size_t parse_arguments(const char *usage, const flag *flags, char **argv, double *numbers);

__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

/* Fails with the library's message unless the status is SOFTMAX_OK. */
void check(softmax_status status);

/* Exits with success, unless something that was printed could not be written. */
_Noreturn void finish(void);

/* A zeroed array, which the caller frees. */
void *allocate(size_t count, size_t size);

#endif
