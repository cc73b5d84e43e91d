/* The library and memcpy as contenders, and the timer. */
#include "problem.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define POLICY_OF(p) ((p)->batch.policy_stride ? (p)->policies : &(p)->policy)
#define DRAWS                                                                                      \
    &(softmax_rng) { softmax_prng_uniform, &p->prng }

/* The arguments of each operation, given its size and its action. */
#define compute_WITH(n, a) POLICY_OF(p), p->x, n, p->out
#define irreducible_noise_WITH compute_WITH
#define log_probs_WITH compute_WITH
#define categorical_WITH(n, a) p->min_prob, p->max_prob, p->x, n, p->out
#define choice_WITH(n, a) POLICY_OF(p), p->x, n, DRAWS, p->index
#define log_likelihood_WITH(n, a) POLICY_OF(p), p->x, n, a, p->value, p->d_beta, p->d_xi, p->out
#define logsumexp_WITH(n, a) p->policy.beta, p->x, n, p->value
#define categorical_log_prob_WITH(n, a) p->min_prob, p->max_prob, p->x, n, a, p->value, p->out
#define sample_WITH(n, a) p->x, n, DRAWS, p->index
#define mode_WITH(n, a) p->x, n, p->index
#define entropy_WITH(n, a) p->x, n, p->value

#define DEFINE_FORM(name, suffix)                                                                  \
    static void name##suffix(problem *p) {                                                         \
        if (p->batch.rows == 1                                                                     \
                ? softmax_##name##suffix(name##_WITH(p->batch.cols, *p->actions))                  \
                : softmax_##name##_batch##suffix(name##_WITH(&p->batch, p->actions))) {            \
            abort();                                                                               \
        }                                                                                          \
    }
#define DEFINE(name) DEFINE_FORM(name, ) DEFINE_FORM(name, _f32)
EACH_OPERATION(DEFINE)

#define ENTRY_F64(name) name,
#define ENTRY_F32(name) name##_f32,
contender *const library_f64[] = {EACH_OPERATION(ENTRY_F64)};
contender *const library_f32[] = {EACH_OPERATION(ENTRY_F32)};

void copy_f32(problem *p) { memcpy(p->out, p->x, p->batch.rows * p->batch.cols * sizeof(float)); }
void copy_f64(problem *p) { memcpy(p->out, p->x, p->batch.rows * p->batch.cols * sizeof(double)); }

#define NAME(name) #name " "
const char *const operation_list = EACH_OPERATION(NAME);

static void run_on_two(void *context, void (*task)(void *, size_t), void *arg, size_t count) {
    (void)context;
#pragma omp parallel for num_threads(2)
    for (size_t i = 0; i < count; i++) {
        task(arg, i);
    }
}
const softmax_executor two_threads = {run_on_two, NULL};

double seconds_per_call(contender *run, problem *p, size_t calls) {
    struct timespec start, end;
    (void)timespec_get(&start, TIME_UTC);
    for (size_t i = 0; i < calls; i++) {
        run(p);
    }
    (void)timespec_get(&end, TIME_UTC);
    double seconds =
        (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    return seconds / (double)calls;
}
