/* One cell's arguments and results, as the contenders written in C see them. */
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include <softmax.h>
#include <stdbool.h>

/* A contender is built once per precision, and exports TABLE in the order of EACH_OPERATION. */
#ifndef REAL
#define REAL double
#define SUFFIX
#define TABLE contenders
#endif
typedef REAL real;

/* native.py mirrors this. */
typedef struct problem {
    softmax_batch batch; /* with its strides written out */
    softmax_cut cut;
    double min_prob, max_prob;
    const softmax_policy *policy;
    const real *x, *y, *log_prob_weight, *entropy_weight;
    const int32_t *action;
    real *out, *d_y, *value, *entropy, *d_beta, *d_xi;
    int32_t *index, *count, *ids;
    void *scratch; /* four doubles per option of one row */
    softmax_prng prng;
    void (*entry)(void); /* the library's function, from whichever build is being timed */
    double (*uniform)(void *prng);
    void *sampler;   /* llama.cpp's */
    unsigned status; /* of the library's last call */
    bool by_row;     /* one call for each row, and no batch */
    bool masked;     /* some scores are -inf, and xi is not 0 */
    bool flush;      /* subnormals are 0, as in a program linked with -ffast-math */
    bool checking;   /* a sampler that draws in rank order must use index order, untimed */
} problem;

typedef void contender(problem *p);

/* The entries in each row of top's lists. */
static inline size_t list_width(const problem *p) {
    return p->cut.top_k && p->cut.top_k < p->batch.cols ? p->cut.top_k : p->batch.cols;
}

/* The library's stream, xoshiro256++, inlined as a programmer's own generator would be. */
static inline double next_uniform(softmax_prng *prng) {
    uint64_t *s = prng->state, sum = s[0] + s[3], shifted = s[1] << 17;
    uint64_t bits = (sum << 23 | sum >> 41) + s[0];
    s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3], s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

#endif
