/* What is asked of an operation and what it answers, apart from precision and layout in memory. */
#ifndef TESTS_PROBLEM_H
#define TESTS_PROBLEM_H

#include "invoke.h"

#include <stdio.h>

typedef struct problem {
    operation op;
    bool f32;
    size_t rows, cols;
    double *x, *y;          /* packed; rounded to the precision when read */
    softmax_policy *policy; /* one per row, of which the first serves all unless per_row */
    bool per_row;
    double min_prob, max_prob;
    softmax_cut cut;
    int32_t *action;
    double *log_prob_weight, *entropy_weight; /* rounded likewise */
    double *u;                                /* what the generator returns for each row */
} problem;

typedef struct answer {
    softmax_status status;
    double *out[RESULTS]; /* packed; NULL if not asked for */
    size_t draws;         /* uniforms taken on the calling thread */
    bool trespassed;      /* something other than a result was written */
} answer;

/* Zeroed memory; exits if there is none. */
void *allocate(size_t count, size_t size);

/* All zeros, but for a beta, max_prob and top_p of 1. */
problem new_problem(operation op, bool f32, size_t rows, size_t cols);
void free_problem(problem *p);
void free_answer(answer *a);

/* Some consecutive rows, sharing the memory of p. */
problem rows_of(const problem *p, size_t first, size_t count);

/* One row of the answer to p, sharing its memory. */
answer answer_row(const answer *a, const problem *p, size_t row);

/* Copies all that belongs to the first row of `from`, but only `values` of its x and y. */
void copy_row(const problem *from, size_t values, const problem *to);

/* Copies row 0 to every other row. */
void repeat_first_row(problem *p);

/* Prints the first row's arguments exactly, and as many of its values as fit. */
void print_row(FILE *file, const problem *p, size_t most_values);

static inline double rounded(const problem *p, double value) {
    return p->f32 ? (float)value : value;
}
static inline double x_at(const problem *p, size_t index) { return rounded(p, p->x[index]); }
static inline double y_at(const problem *p, size_t index) {
    return takes(p->op, SECOND) ? rounded(p, p->y[index]) : 0;
}

static inline size_t width_of(const problem *p, result r) {
    if (is_ranked(r) && p->cut.top_k && p->cut.top_k < p->cols) {
        return p->cut.top_k;
    }
    return is_per_option(r) || is_ranked(r) ? p->cols : 1;
}

/* How many of a result's values are specified in the first row of the answer. */
static inline size_t length_of(const problem *p, const answer *a, result r) {
    size_t width = width_of(p, r);
    if (!is_ranked(r) || *a->out[INDEX] > (double)width) {
        return width;
    }
    return *a->out[INDEX] < 0 ? 0 : (size_t)*a->out[INDEX];
}

static inline const char *precision_name(bool f32) { return f32 ? "f32" : "f64"; }

#endif
