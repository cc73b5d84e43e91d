#include "judge.h"

#include "bounds.h"

#include <math.h>

double ulp_error(double got, const exact *want, bool f32) {
    if (isnan(got) || isnan(want->value)) {
        return isnan(got) && isnan(want->value) ? 0 : INFINITY;
    }
    if (got == want->value) {
        return 0;
    }
    /* An infinity stands for every number beyond the largest. */
    long double distance = isinf(got)
                               ? (f32 ? FLT_MAX : DBL_MAX) - (got > 0 ? want->value : -want->value)
                               : fabsl(got - want->value);
    if (want->ulp == 0) {
        return INFINITY;
    }
    return distance <= want->slack ? 0 : (double)((distance - want->slack) / want->ulp);
}

/* Either neighbour is right where u is within rounding of the boundary between them. */
static miss judge_draw(const problem *p, const truth *t, double got) {
    long double rounding = (long double)(p->cols + 4) * DBL_EPSILON;
    if (p->op == CHOICE) {
        rounding += PROBABILITY_ULP * (p->f32 ? FLT_EPSILON : DBL_EPSILON);
    }
    long double u = *p->u, tiny = underflow_limit(p->f32), reach = u * rounding + tiny * p->cols;
    long double before = 0;
    miss m = {INFINITY, .got = got};
    for (size_t j = 0; j < p->cols; j++) {
        long double chance = exact_at(t, EACH, j)->value;
        if (chance > 0 && before <= u) {
            m.want = j;
        }
        if (chance > 0 && (double)j == got && before - reach <= u && u <= before + chance + reach) {
            m.ulp = 0;
        } else if (u == 1 && (double)j > got && chance >= tiny) {
            m.ulp = INFINITY; /* 1 gives the last possible option, however unlikely */
        }
        before += chance;
    }
    return m;
}

miss worst_miss(const problem *p, const truth *t, result r, const double *got) {
    if (takes(p->op, RNG) && !t->status) {
        return judge_draw(p, t, *got);
    }
    miss worst = {0};
    for (size_t j = 0; j < width_of(p, r); j++) {
        const exact *want = exact_at(t, r, j);
        exact allowed = *want;
        allowed.slack += t->flushed;
        double ulp = ulp_error(got[j], &allowed, p->f32);
        if (ulp > worst.ulp) {
            worst = (miss){ulp, j, got[j], want->value};
        }
    }
    return worst;
}
