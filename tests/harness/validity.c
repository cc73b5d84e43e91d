#include "validity.h"

#include <math.h>

static softmax_status status_of_values(const problem *p, const double *values) {
    bool weights = takes(p->op, WEIGHTS), any = false;
    for (size_t j = 0; j < p->cols; j++) {
        double x = rounded(p, values[j]);
        if (isnan(x) || x == INFINITY || (weights && x < 0)) {
            return weights ? SOFTMAX_BAD_WEIGHT : SOFTMAX_BAD_SCORE;
        }
        any |= x > (weights ? 0 : -INFINITY);
    }
    if (any || p->op == LOGSUMEXP || p->op == BACKWARD) {
        return SOFTMAX_OK;
    }
    return weights ? SOFTMAX_ZERO_WEIGHTS : SOFTMAX_NOTHING_ON_OFFER;
}

static bool has_finite_upstream(const problem *p) {
    for (size_t j = 0; p->op == BACKWARD && j < p->cols; j++) {
        if (x_at(p, j) != 0 && !isfinite(y_at(p, j))) {
            return false;
        }
    }
    return !takes(p->op, LOSS_WEIGHTS) ||
           (isfinite(rounded(p, *p->log_prob_weight)) && isfinite(rounded(p, *p->entropy_weight)));
}

softmax_status status_of(const problem *p) {
    if (takes(p->op, POLICY | BETA) && !isfinite(p->policy->beta)) {
        return SOFTMAX_BAD_BETA;
    }
    if (takes(p->op, POLICY) && !(p->policy->xi >= 0 && p->policy->xi <= 1)) {
        return SOFTMAX_BAD_XI;
    }
    if (is_missed(p)) {
        return SOFTMAX_OK;
    }
    softmax_status status = status_of_values(p, p->x);
    softmax_status of_y = p->op == KL ? status_of_values(p, p->y) : SOFTMAX_OK;
    if (of_y && (!status || of_y < status)) {
        return of_y;
    }
    if (status) {
        return status;
    }
    if (takes(p->op, ACTION) && (size_t)*p->action >= p->cols) {
        return SOFTMAX_BAD_ACTION;
    }
    if (takes(p->op, RNG) && !(*p->u >= 0 && *p->u <= 1)) {
        return SOFTMAX_BAD_UNIFORM;
    }
    return has_finite_upstream(p) ? SOFTMAX_OK : SOFTMAX_BAD_GRADIENT;
}
