/* Times the library beside the two plain loops and memcpy, in nanoseconds per element.
 *
 *   bench [OPERATION|all [BACKEND [SHAPE...]]]
 *
 * A SHAPE is ROWSxOPTIONS, with a c after it for column-major, or a p for a policy per row. */
#include "../harness/backends.h"
#include "job.h"
#include "problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME(name) #name,
static const char *const OPERATION_NAMES[] = {EACH_OPERATION(NAME)};
static const char *const BASELINE[] = {"32768x2", "21845x3",  "16384x4",   "6400x10", "640x100",
                                       "64x1000", "1x128256", "4096x4096", "1x3",     NULL};
enum { CONTENDERS = 4, ROUNDS = 60 };

static void *allocate(size_t count) {
    void *memory = aligned_alloc(64, (count + 7) / 8 * 64);
    if (!memory) {
        abort();
    }
    return memset(memory, 0, count * 8);
}

static double element(const void *array, size_t i, bool single) {
    return single ? ((const float *)array)[i] : ((const double *)array)[i];
}

/* Scores are 3 N(0, 1), and weights their exponentials. */
static void *make_input(size_t count, bool single, bool weights) {
    void *x = allocate(count);
    softmax_prng prng;
    softmax_prng_seed(&prng, 1);
    for (size_t i = 0; i < count; i++) {
        double radius = sqrt(-2 * log1p(-softmax_prng_uniform(&prng)));
        double score = 3 * radius * cos(2 * acos(-1) * softmax_prng_uniform(&prng));
        if (single) {
            ((float *)x)[i] = (float)(weights ? exp(score) : score);
        } else {
            ((double *)x)[i] = weights ? exp(score) : score;
        }
    }
    return x;
}

/* The sum of the results' magnitudes, for the contenders to agree on. */
static double checksum(contender *run, problem *p, bool single, bool has_out) {
    softmax_prng_seed(&p->prng, 2);
    run(p);
    double sum = 0;
    for (size_t i = 0; i < p->batch.rows; i++) {
        sum += fabs(element(p->value, i, single)) + p->index[i];
    }
    for (size_t i = 0; has_out && i < p->batch.rows * p->batch.cols; i++) {
        sum += fabs(element(p->out, i, single)) * (double)(1 + i % 7);
    }
    return sum;
}

static bool run_cell(size_t op, bool single, const char *shape) {
    const char *name = OPERATION_NAMES[op];
    char *end;
    size_t rows = strtoul(shape, &end, 10), cols = *end == 'x' ? strtoul(end + 1, &end, 10) : 0;
    if (!rows || !cols) {
        (void)fprintf(stderr, "bench: %s is not ROWSxOPTIONS\n", shape);
        return false;
    }
    softmax_strides strides =
        *end == 'c' ? (softmax_strides){1, (ptrdiff_t)rows} : (softmax_strides){(ptrdiff_t)cols, 1};
    void *x = make_input(rows * cols, single, strstr("sample mode entropy", name));
    int32_t *actions = allocate(rows);
    for (size_t i = 0; i < rows; i++) {
        actions[i] = (int32_t)(i * 7919 % cols);
    }
    problem p = {.batch = {.rows = rows, .cols = cols, .in = strides, .out = strides},
                 .policy = {1, strstr("irreducible_noise log_likelihood", name) ? 0.1 : 0},
                 .min_prob = 1e-4,
                 .max_prob = 1,
                 .x = x,
                 .actions = actions,
                 .out = allocate(rows * cols),
                 .value = allocate(rows),
                 .d_beta = allocate(rows),
                 .d_xi = allocate(rows),
                 .index = allocate(rows)};
    softmax_policy *policies = allocate(2 * rows);
    for (size_t i = 0; i < rows; i++) {
        policies[i] = p.policy;
    }
    p.policies = policies;
    p.batch.policy_stride = *end == 'p';
    contender *runs[CONTENDERS] = {
        (single ? library_f32 : library_f64)[op], (single ? plain_f32 : plain_f64)[op],
        (single ? fast_math_f32 : fast_math_f64)[op], single ? copy_f32 : copy_f64};
    bool has_out = strcmp(name, "choice") != 0;
    double ours = checksum(runs[0], &p, single, has_out);
    bool agree = fabs(ours - checksum(runs[1], &p, single, has_out)) <= 1e-2 * ours;

    double best[CONTENDERS];
    for (size_t round = 0; round < (rows * cols > 1000000 ? 5 : ROUNDS); round++) {
        for (size_t i = 0; i < CONTENDERS; i++) {
            double ns = 1e9 * seconds_per_call(runs[i], &p, 100000 / (rows * cols + 16) + 1) /
                        (double)(rows * cols);
            best[i] = round == 0 || ns < best[i] ? ns : best[i];
        }
    }
    printf("%-20s %-6s %11s %8.3f %8.3f %9.3f %7.3f %6.2fx%s\n", name, single ? "float" : "double",
           shape, best[0], best[1], best[2], best[3], fmin(best[1], best[2]) / best[0],
           agree ? "" : "  RESULTS DIFFER");
    void *arrays[] = {x, actions, policies, p.out, p.value, p.d_beta, p.d_xi, p.index};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        free(arrays[i]);
    }
    return agree;
}

int main(int argc, char **argv) {
    if (argc > 2 && !select_backend(argv[2])) {
        (void)fprintf(stderr, "bench: this build or CPU has no back end %s\n", argv[2]);
        return 2;
    }
    printf("%-27s %11s %8s %8s %9s %7s %7s\n", softmax_backend(), "shape", "library", "-O2",
           "fast-math", "memcpy", "ratio");
    size_t cells = 0, failures = 0;
    for (size_t op = 0; op < OPERATIONS; op++) {
        bool wanted = argc < 2 || !strcmp(argv[1], "all") || !strcmp(argv[1], OPERATION_NAMES[op]);
        for (int single = 1; wanted && single >= 0; single--) {
            for (const char *const *shape = argc > 3 ? (const char *const *)argv + 3 : BASELINE;
                 *shape; shape++, cells++) {
                failures += !run_cell(op, single, *shape);
            }
        }
    }
    if (!cells) {
        (void)fprintf(stderr, "bench: there is no operation %s\n", argv[1]);
    }
    return !cells || failures;
}
