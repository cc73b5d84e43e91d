/* Points the library at one back end after another, keeping its private names out of the tests. */
#ifndef TESTS_BACKENDS_H
#define TESTS_BACKENDS_H

#include <stdbool.h>
#include <stddef.h>

enum { EXIT_SKIPPED = 77 }; /* as meson understands it */

/* Those of this build, best first. */
size_t backend_count(void);
const char *backend_name(size_t index);

/* False, with nothing changed, if this build or this CPU lacks it. */
bool select_backend(const char *name);

/* The next call is the library's first again. */
void forget_backend(void);

/* The vector back ends fuse their multiply-adds, and promise the same bits as each other. */
bool is_fused(const char *name);

#endif
