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
    problem p = {.op = op, .f32 = f32, .rows = rows, .cols = cols, .max_prob = 1, .cut.top_p = 1};
    p.x = allocate(rows * cols, sizeof *p.x);
    p.y = allocate(rows * cols, sizeof *p.y);
    p.policy = allocate(rows, sizeof *p.policy);
    p.action = allocate(rows, sizeof *p.action);
    p.log_prob_weight = allocate(rows, sizeof *p.log_prob_weight);
    p.entropy_weight = allocate(rows, sizeof *p.entropy_weight);
    p.u = allocate(rows, sizeof *p.u);
    for (size_t i = 0; i < rows; i++) {
        p.policy[i].beta = 1;
    }
    return p;
}

void free_problem(problem *p) {
    free(p->x);
    free(p->y);
    free(p->policy);
    free(p->action);
    free(p->log_prob_weight);
    free(p->entropy_weight);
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
    part.y += first * p->cols;
    part.policy += p->per_row ? first : 0;
    part.action += first;
    part.log_prob_weight += first;
    part.entropy_weight += first;
    part.u += first;
    return part;
}

answer answer_row(const answer *a, const problem *p, size_t row) {
    answer part = *a;
    for (result r = 0; r < RESULTS; r++) {
        part.out[r] = a->out[r] ? a->out[r] + row * width_of(p, r) : NULL;
    }
    return part;
}

void copy_row(const problem *from, size_t values, const problem *to) {
    memcpy(to->x, from->x, values * sizeof *to->x);
    if (takes(from->op, SECOND)) {
        memcpy(to->y, from->y, values * sizeof *to->y);
    }
    *to->policy = *from->policy;
    *to->action = *from->action;
    *to->log_prob_weight = *from->log_prob_weight;
    *to->entropy_weight = *from->entropy_weight;
    *to->u = *from->u;
}

void repeat_first_row(problem *p) {
    for (size_t i = 1; i < p->rows; i++) {
        problem row = rows_of(p, i, 1);
        row.policy = p->policy + i;
        copy_row(p, p->cols, &row);
    }
}

static void print_values(FILE *file, const problem *p, const char *name, const double *values,
                         size_t most) {
    (void)fprintf(file, " %s=(", name);
    for (size_t j = 0; j < p->cols && j < most; j++) {
        (void)fprintf(file, "%s%a", j ? ", " : "", rounded(p, values[j]));
    }
    (void)fputs(p->cols > most ? ", ...)" : ")", file);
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
    if (takes(p->op, CUT)) {
        (void)fprintf(file, "top_k=%zu top_p=%a min_p=%a before_beta=%d ", p->cut.top_k,
                      p->cut.top_p, p->cut.min_p, p->cut.before_beta);
    }
    if (takes(p->op, LOSS_WEIGHTS)) {
        (void)fprintf(file, "log_prob_weight=%a entropy_weight=%a ",
                      rounded(p, *p->log_prob_weight), rounded(p, *p->entropy_weight));
    }
    if (takes(p->op, ACTION)) {
        (void)fprintf(file, "action=%ld ", (long)*p->action);
    }
    if (takes(p->op, RNG)) {
        (void)fprintf(file, "u=%a ", *p->u);
    }
    (void)fprintf(file, "n=%zu", p->cols);
    print_values(file, p, "x", p->x, most_values);
    if (takes(p->op, SECOND)) {
        print_values(file, p, "y", p->y, most_values);
    }
}
