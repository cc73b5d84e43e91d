#include "stack.h"

#include "bounds.h"
#include "fence.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREAD_STACK = 1 << 20, WATCHED = 8 * STACK_BYTES };

typedef struct probe {
    const call *call;
    unsigned char *stack;
    softmax_status status;
    size_t depth;
} probe;

static void *measure_depth(void *argument) {
    probe *p = argument;
    size_t top = (size_t)((unsigned char *)__builtin_frame_address(0) - p->stack);
    /* By hand, as memset would need stack of its own; the last bytes are this function's. */
    volatile unsigned char *watched = p->stack + top - WATCHED;
    for (size_t i = 0; i < WATCHED - 512; i++) {
        watched[i] = PAINT;
    }
    p->status = invoke(p->call);
    p->depth = WATCHED - leading_paint(p->stack + top - WATCHED, WATCHED);
    return NULL;
}

static double half(void *unused) {
    (void)unused;
    return 0.5;
}

size_t stack_used_by(const call *c, softmax_status *status) {
    static _Alignas(4096) unsigned char stack[THREAD_STACK];
    call own = *c;
    own.rng = &(softmax_rng){half, NULL};
    probe p = {&own, stack, SOFTMAX_OK, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof stack) ||
        pthread_create(&thread, &attributes, measure_depth, &p) || pthread_join(thread, NULL)) {
        (void)fputs("cannot run a thread on a stack of its own\n", stderr);
        exit(EXIT_FAILURE);
    }
    pthread_attr_destroy(&attributes);
    *status = p.status;
    return p.depth;
}
