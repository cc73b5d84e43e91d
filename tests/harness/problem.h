/* What is asked of an operation and what it answers, apart from precision and layout in memory. */
#ifndef TESTS_PROBLEM_H
#define TESTS_PROBLEM_H

#include "invoke.h"

#include <stdio.h>

typedef struct problem {
    operation op;
    bool f32;
    size_t rows, cols;
    double *x;              /* packed; rounded to the precision when read */
    softmax_policy *policy; /* one per row, of which the first serves all unless per_row */
    bool per_row;
    double min_prob, max_prob;
    int32_t *action;
    double *u; /* what the generator returns for each row */
} problem;

typedef struct answer {
    softmax_status status;
    double *out[RESULTS]; /* packed; NULL if not asked for */
    size_t draws;         /* uniforms taken on the calling thread */
    bool trespassed;      /* something other than a result was written */
} answer;

/* Zeroed memory; exits if there is none. */
void *allocate(size_t count, size_t size);

/* All zeros, but for beta = 1 and max_prob = 1. */
problem new_problem(operation op, bool f32, size_t rows, size_t cols);
void free_problem(problem *p);
void free_answer(answer *a);

/* Some consecutive rows, sharing the memory of p. */
problem rows_of(const problem *p, size_t first, size_t count);

/* Copies row 0, with its policy, action and uniform, to every other row. */
void repeat_first_row(problem *p);

/* Prints the first row's arguments exactly, and as many of its values as fit. */
void print_row(FILE *file, const problem *p, size_t most_values);

static inline double x_at(const problem *p, size_t index) {
    return p->f32 ? (float)p->x[index] : p->x[index];
}

static inline size_t width_of(const problem *p, result r) { return r == EACH ? p->cols : 1; }

static inline const char *precision_name(bool f32) { return f32 ? "f32" : "f64"; }

#endif
