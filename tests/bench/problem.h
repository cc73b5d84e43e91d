/* One cell of a benchmark, and the contenders that are written in C. peers.py mirrors the struct.
 */
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include <softmax.h>

/* X(name) for each operation. */
/* clang-format off */
#define EACH_OPERATION(X) \
    X(compute) X(irreducible_noise) X(categorical) X(choice) X(log_probs) X(log_likelihood) \
    X(logsumexp) X(categorical_log_prob) X(sample) X(mode) X(entropy)
/* clang-format on */

typedef struct problem {
    softmax_batch batch; /* with its strides written out; one row goes through the one-row form */
    softmax_policy policy;
    double min_prob, max_prob;
    const void *x;
    const int32_t *actions;
    void *out, *value, *d_beta, *d_xi;
    int32_t *index;
    softmax_prng prng;
    const softmax_policy *policies; /* copies of the policy, if there is a policy_stride */
} problem;

typedef void contender(problem *p);

/* Each is an array in the order of EACH_OPERATION. */
extern contender *const library_f32[], *const library_f64[];
extern contender *const plain_f32[], *const plain_f64[];
extern contender *const fast_math_f32[], *const fast_math_f64[];
contender copy_f32, copy_f64;

/* The mean time of one call. */
double seconds_per_call(contender *run, problem *p, size_t calls);

#endif
