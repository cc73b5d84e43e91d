/* Usage: digest [BACKEND]
 *
 * Prints a hash of each operation's results on seeded inputs. Every back end that fuses its
 * multiply-adds must print the same on any machine. It is plain C11, so that it runs anywhere. */
#include "backends.h"
#include "inputs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t hash, double x) {
    uint64_t bits = 0;
    if (!isnan(x)) { /* whose sign and payload vary by CPU */
        memcpy(&bits, &x, sizeof bits);
    }
    hash = (hash ^ bits) * 0x100000001b3U;
    return hash ^ hash >> 29;
}

/* In place, as floats need less room than the doubles that they replace. */
static const void *in_precision(const problem *p, double *values, size_t count) {
    for (size_t k = 0; p->f32 && k < count; k++) {
        float narrow = (float)values[k];
        memcpy((char *)values + k * sizeof narrow, &narrow, sizeof narrow);
    }
    return values;
}

static double element(const call *c, result r, size_t k) {
    if (is_integer(r)) {
        return ((const int32_t *)c->out[r])[k];
    }
    return c->f32 ? ((const float *)c->out[r])[k] : ((const double *)c->out[r])[k];
}

static double next_uniform(void *cursor) { return *(*(const double **)cursor)++; }

static uint64_t mix_call(uint64_t hash, const problem *p, call c) {
    const double *cursor = p->u;
    c.rng = &(softmax_rng){next_uniform, (void *)&cursor};
    for (result r = 0; r < RESULTS; r++) {
        c.out[r] = gives(p->op, r) ? allocate(p->rows * width_of(p, r), sizeof(double)) : NULL;
    }
    hash = mix(hash, invoke(&c));
    for (result r = 0; r < RESULTS; r++) {
        size_t width = width_of(p, r);
        for (size_t k = 0; c.out[r] && k < (c.row_form ? 1 : p->rows) * width; k++) {
            if (!is_ranked(r) || (double)(k % width) < element(&c, INDEX, k / width)) {
                hash = mix(hash, element(&c, r, k));
            }
        }
    }
    for (result r = 0; r < RESULTS; r++) {
        free(c.out[r]);
    }
    return hash;
}

static uint64_t digest(operation op, bool f32) {
    uint64_t hash = 1;
    for (size_t number = 0; number < ASSORTED_PROBLEMS; number++) {
        problem p = assorted_problem(op, f32, number);
        softmax_batch batch = {p.rows, p.cols, .policy_stride = p.per_row};
        call c = {op,
                  f32,
                  .policy = p.policy,
                  .min_prob = p.min_prob,
                  .max_prob = p.max_prob,
                  .cut = &p.cut,
                  .x = in_precision(&p, p.x, p.rows * p.cols),
                  .y = in_precision(&p, p.y, p.rows * p.cols),
                  .batch = &batch,
                  .action = p.action,
                  .log_prob_weight = in_precision(&p, p.log_prob_weight, p.rows),
                  .entropy_weight = in_precision(&p, p.entropy_weight, p.rows)};
        hash = mix_call(hash, &p, c);
        c.row_form = true;
        hash = mix_call(hash, &p, c);
        free_problem(&p);
    }
    return hash;
}

int main(int argc, char **argv) {
    if (argc > 1 ? !select_backend(argv[1]) : !is_fused(softmax_backend())) {
        (void)fprintf(stderr, "skipped: no %s back end runs here\n", argc > 1 ? argv[1] : "vector");
        return EXIT_SKIPPED;
    }
    for (operation op = 0; op < OPERATIONS; op++) {
        printf("%-20s f64 %016" PRIx64 " f32 %016" PRIx64 "\n", operation_name(op),
               digest(op, false), digest(op, true));
    }
    return 0;
}
