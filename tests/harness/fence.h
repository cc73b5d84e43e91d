/* Memory between two guard pages, so that a step past an array stops the test. */
#ifndef TESTS_FENCE_H
#define TESTS_FENCE_H

#include <stdbool.h>
#include <stddef.h>

/* Repeated, this byte is a huge number in either precision and an index out of range, so a gap that
 * is read or a result that is left unwritten shows. */
enum { PAINT = 0x7f };

/* Starts as zeros, and is reused from one array to the next. */
typedef struct fence {
    unsigned char *low, *high; /* between the guard pages */
    unsigned char *painted;
    size_t painted_bytes;
} fence;

/* A painted array that lies `gap` bytes from the lower or the upper guard page. */
void *fence_place(fence *f, size_t bytes, bool lower, size_t gap);

/* Whether the array and its surroundings hold nothing but paint. */
bool fence_is_clean(const fence *f);

/* How many bytes at the start of memory are paint. */
size_t leading_paint(const void *memory, size_t bytes);

#endif
