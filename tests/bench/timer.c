/* Times a contender, and gives Python what it shares with them. */
#include "../harness/operation_list.h"
#include "problem.h"

#include <math.h>
#include <time.h>

#ifdef __SSE__
#include <xmmintrin.h>
static void set_flush(bool on) {
    const unsigned flush_bits = 0x8040;
    _mm_setcsr((_mm_getcsr() & ~flush_bits) | (on ? flush_bits : 0));
}
#else
static void set_flush(bool on) { (void)on; }
#endif

#define NAME(constant, name) #name " "
const char *const operation_names = EACH_OPERATION(NAME);
const size_t problem_size = sizeof(problem);

static long long nanoseconds(void) {
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* The shortest run in a turn of this length. Small problems are repeated to outlast the clock. */
double best_seconds(contender *run, problem *p, double turn) {
    size_t repeats = turn > 0 ? 1 + 8192 / (p->batch.rows * p->batch.cols) : 1;
    double best = INFINITY;
    set_flush(p->flush);
    long long now = nanoseconds(), end = now + (long long)(1e9 * turn);
    do {
        for (size_t i = 0; i < repeats; i++) {
            run(p);
        }
        long long before = now;
        now = nanoseconds();
        best = fmin(best, 1e-9 * (double)(now - before) / (double)repeats);
    } while (now < end);
    set_flush(false);
    return best;
}

void fill_uniforms(softmax_prng *prng, size_t count, double *uniforms) {
    for (size_t i = 0; i < count; i++) {
        uniforms[i] = next_uniform(prng);
    }
}

static void run_on_two(void *context, void (*task)(void *, size_t), void *arg, size_t count) {
    (void)context;
#pragma omp parallel for num_threads(2)
    for (size_t i = 0; i < count; i++) {
        task(arg, i);
    }
}
const softmax_executor two_threads = {run_on_two, NULL};
