#include "problem.h"

#include <stdlib.h>
#include <string.h>

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    return memory;
}

problem new_problem(operation op, bool f32, size_t rows, size_t cols) {
    problem p = {.op = op, .f32 = f32, .rows = rows, .cols = cols, .max_prob = 1};
    p.x = allocate(rows * cols, sizeof *p.x);
    p.policy = allocate(rows, sizeof *p.policy);
    p.action = allocate(rows, sizeof *p.action);
    p.u = allocate(rows, sizeof *p.u);
    for (size_t i = 0; i < rows; i++) {
        p.policy[i].beta = 1;
    }
    return p;
}

void free_problem(problem *p) {
    free(p->x);
    free(p->policy);
    free(p->action);
    free(p->u);
}

void free_answer(answer *a) {
    for (result r = 0; r < RESULTS; r++) {
        free(a->out[r]);
    }
}

problem rows_of(const problem *p, size_t first, size_t count) {
    problem part = *p;
    part.rows = count;
    part.x += first * p->cols;
    part.policy += p->per_row ? first : 0;
    part.action += first;
    part.u += first;
    return part;
}

void repeat_first_row(problem *p) {
    for (size_t i = 1; i < p->rows; i++) {
        memcpy(p->x + i * p->cols, p->x, p->cols * sizeof *p->x);
        p->policy[i] = p->policy[0];
        p->action[i] = p->action[0];
        p->u[i] = p->u[0];
    }
}

void print_row(FILE *file, const problem *p, size_t most_values) {
    if (takes(p->op, POLICY | BETA)) {
        (void)fprintf(file, "beta=%a ", p->policy->beta);
    }
    if (takes(p->op, POLICY)) {
        (void)fprintf(file, "xi=%a ", p->policy->xi);
    }
    if (takes(p->op, BOUNDS)) {
        (void)fprintf(file, "min_prob=%a max_prob=%a ", p->min_prob, p->max_prob);
    }
    if (takes(p->op, ACTION)) {
        (void)fprintf(file, "action=%ld ", (long)*p->action);
    }
    if (takes(p->op, RNG)) {
        (void)fprintf(file, "u=%a ", *p->u);
    }
    (void)fprintf(file, "n=%zu x=(", p->cols);
    for (size_t j = 0; j < p->cols && j < most_values; j++) {
        (void)fprintf(file, "%s%a", j ? ", " : "", x_at(p, j));
    }
    (void)fputs(p->cols > most_values ? ", ...)" : ")", file);
}
