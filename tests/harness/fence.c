#include "fence.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 128 }; /* two of the widest vectors, on the side away from the guard page */

static void grow(fence *f, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (f->low) {
        munmap(f->low - page, (size_t)(f->high - f->low) + 2 * page);
    }
    bytes = (bytes / page + 1) * page;
    unsigned char *map =
        mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED || mprotect(map + page, bytes, PROT_READ | PROT_WRITE)) {
        perror("mapping guarded memory");
        exit(EXIT_FAILURE);
    }
    f->low = map + page;
    f->high = f->low + bytes;
}

void *fence_place(fence *f, size_t bytes, bool lower, size_t gap) {
    f->painted_bytes = gap + bytes + MARGIN;
    if (!f->low || f->painted_bytes > (size_t)(f->high - f->low)) {
        grow(f, f->painted_bytes);
    }
    f->painted = lower ? f->low : f->high - f->painted_bytes;
    memset(f->painted, PAINT, f->painted_bytes);
    return f->painted + (lower ? gap : MARGIN);
}

bool fence_is_clean(const fence *f) {
    return *f->painted == PAINT && !memcmp(f->painted, f->painted + 1, f->painted_bytes - 1);
}

size_t leading_paint(const void *memory, size_t bytes) {
    const unsigned char *byte = memory;
    size_t count = 0;
    while (count < bytes && byte[count] == PAINT) {
        count++;
    }
    return count;
}
