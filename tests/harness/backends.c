#include "backends.h"

#include "dispatch.h"

#include <string.h>

#ifndef EMULATED
#define EMULATED false
#endif

size_t backend_count(void) { return softmax_isa_count; }
const char *backend_name(size_t index) { return softmax_isas[index].name; }

bool select_backend(const char *name) {
    for (const softmax_isa *isa = softmax_isas; isa < softmax_isas + softmax_isa_count; isa++) {
        if (!strcmp(isa->name, name) && (EMULATED || isa->supported())) {
            softmax_cached_isa = isa;
            return true;
        }
    }
    return false;
}

void forget_backend(void) { softmax_cached_isa = NULL; }

bool is_fused(const char *name) { return strcmp(name, "portable") != 0; }
