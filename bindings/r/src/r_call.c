#include "r_call.h"

#include <R_ext/Random.h>

static double r_uniform(void *state) {
    (void)state;
    return unif_rand();
}

static bool is_bad_row(softmax_status status, const block *b) {
    bool bad_policy = status == SOFTMAX_BAD_BETA || status == SOFTMAX_BAD_XI;
    return bad_policy ? b->batch.policy_stride
                      : status >= SOFTMAX_BAD_SCORE && status <= SOFTMAX_BAD_GRADIENT;
}

static void fail(softmax_status status, const arguments *a, const block *b, const results *r) {
    const char *message = softmax_status_message(status);
    if (!is_bad_row(status, b)) {
        Rf_error("%s", message);
    }
    size_t row = first_bad_row(r, b);
    const char *remark = describe_missing(&a->x, row);
    remark = *remark ? remark : describe_missing(&a->y, row);
    if (a->x.has_rows) {
        Rf_error("row %.0f: %s%s", (double)row + 1, message, remark);
    }
    Rf_error("%s%s", message, remark);
}

/* Stops at the first block that fails. With no rows, the library still checks the parameters. */
static softmax_status run_blocks(const operation *op, const arguments *a, block *b, results *r) {
    static const softmax_rng rng = {r_uniform, NULL};
    size_t first = 0;
    do {
        fill_block(b, a, first);
        aim_results(r, first);
        softmax_status status = op->run(a, b, &rng, r->out);
        if (status != SOFTMAX_OK) {
            return status;
        }
        collect_results(r, b, &a->x);
        first += b->capacity;
    } while (first < a->x.rows);
    return SOFTMAX_OK;
}

SEXP call_operation(const operation *op, SEXP values) {
    arguments a = {0};
    for (const argument *which = op->arguments; values != R_NilValue; values = CDR(values)) {
        read_argument(&a, *which++, CAR(values));
    }
    results r;
    allocate_results(&r, op->results, &a);
    block b;
    allocate_block(&b, &a, r.per_option);

    if (op->draws) {
        GetRNGstate();
    }
    softmax_status status = run_blocks(op, &a, &b, &r);
    if (op->draws) {
        PutRNGstate();
    }
    if (status != SOFTMAX_OK) {
        fail(status, &a, &b, &r);
    }
    SEXP answer = finish_results(&r, &a.x);
    UNPROTECT(a.protected_count + r.count);
    return answer;
}
