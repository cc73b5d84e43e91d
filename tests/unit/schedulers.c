#include "schedulers.h"

#include "suite.h"

#include <pthread.h>
#include <stdatomic.h>

void run_in_reverse(void *context, void (*task)(void *, size_t), void *arg, size_t count) {
    *(size_t *)context += count;
    while (count > 0) {
        task(arg, --count);
    }
}

typedef struct queue {
    void (*task)(void *, size_t);
    void *arg;
    size_t count;
    atomic_size_t next;
} queue;

static void *drain(void *shared) {
    queue *q = shared;
    /* Relaxed, so that the queue itself hides no race between tasks from ThreadSanitizer. */
    for (size_t i; (i = atomic_fetch_add_explicit(&q->next, 1, memory_order_relaxed)) < q->count;) {
        q->task(q->arg, i);
    }
    return NULL;
}

void run_on_threads(void *context, void (*task)(void *, size_t), void *arg, size_t count) {
    (void)context;
    queue q = {task, arg, count, 0};
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, drain, &q), 0);
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
}
