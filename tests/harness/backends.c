#include "api/backend.h"

#include "backends.h"

#include <string.h>

#ifndef EMULATED
#define EMULATED false
#endif

#define AS_TEXT(backend, ...) #backend,
static const char *const names[] = {EACH_BACKEND(AS_TEXT, 0)};

size_t backend_count(void) { return BACKENDS; }
const char *backend_name(size_t index) { return names[BACKENDS - 1 - index]; }

bool select_backend(const char *name) {
    int before = softmax_chosen_backend, best = EMULATED ? BACKENDS - 1 : softmax_choose_backend();
    for (int number = 0; number <= best && number < BACKENDS; number++) {
        if (!strcmp(names[number], name)) {
            softmax_chosen_backend = number;
            return true;
        }
    }
    softmax_chosen_backend = before;
    return false;
}

void forget_backend(void) { softmax_chosen_backend = -1; }

bool is_fused(const char *name) { return strcmp(name, "portable") != 0; }
