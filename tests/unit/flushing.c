#include "flushing.h"

#include "host.h"

enum { FLUSHED_ADDENDS = 4 };

static softmax_status invoke_flushing(const call *c) {
    fp_mode usual = current_mode();
    if (!start_flushing()) {
        skip();
    }
    fp_mode flushing = current_mode();
    softmax_status status = invoke(c);
    bool is_kept = is_current(flushing);
    restore_mode(usual);
    assert_true(is_kept);
    return status;
}

static void lift(double smallest, double *x) {
    *x = *x != 0 && fabs(*x) < smallest ? copysign(smallest, *x) : *x;
}

void check_flushing(problem *p, form f) {
    double smallest = in_f32 ? FLT_MIN : DBL_MIN;
    for (size_t k = 0; k < p->rows * p->cols; k++) {
        lift(smallest, &p->x[k]);
        lift(smallest, &p->y[k]);
    }
    for (size_t i = 0; i < p->rows; i++) {
        lift(DBL_MIN, &p->policy[i].beta);
        lift(DBL_MIN, &p->policy[i].xi);
    }
    lift(DBL_MIN, &p->min_prob);
    lift(DBL_MIN, &p->max_prob);
    lift(DBL_MIN, &p->cut.top_p);
    lift(DBL_MIN, &p->cut.min_p);
    /* A result near underflow may lose a few subnormal addends, such as xi / m. */
    f.flushed = FLUSHED_ADDENDS * smallest;
    f.via = invoke_flushing;
    check(p, f);
}
