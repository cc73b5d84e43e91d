#include "judge.h"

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

/* Where a drawn option lies among the probabilities of its row. */
typedef struct stretch {
    long double before, own, likeliest_after;
} stretch;

/* Either neighbour is right where u is within rounding of the boundary between them. */
static bool holds_u(const problem *p, stretch s) {
    long double rounding = (long double)(p->cols + 4) * DBL_EPSILON;
    if (!takes(p->op, WEIGHTS)) {
        rounding += PROBABILITY_ULP * (p->f32 ? FLT_EPSILON : DBL_EPSILON);
    }
    long double u = *p->u, tiny = underflow_limit(p->f32), reach = u * rounding + tiny * p->cols;
    if (u == 1 && s.likeliest_after >= tiny) {
        return false; /* 1 gives the last possible option, however unlikely */
    }
    return s.own > 0 && s.before - reach <= u && u <= s.before + s.own + reach;
}

static bool is_right_draw(const problem *p, const truth *t, size_t drawn) {
    stretch s = {.own = chance_of(t, drawn)};
    for (size_t j = 0; j < drawn; j++) {
        s.before += chance_of(t, j);
    }
    for (size_t j = drawn + 1; j < p->cols && *p->u == 1; j++) {
        s.likeliest_after = fmaxl(s.likeliest_after, chance_of(t, j));
    }
    return holds_u(p, s);
}

/* Admits the options by rank, and tries the draw at each count that the cut may leave. */
static bool is_right_cut_draw(const problem *p, const truth *t, size_t drawn) {
    long double beta = p->policy->beta, xi = p->policy->xi, top = x_at(p, *t->ranked), total = 0;
    stretch terms = {0}, options = {0}; /* in exp(beta (x - top)), and in ones for the lapses */
    long double term = 1, x = top;
    for (size_t count = 1; count <= t->most; count++) {
        size_t j = t->ranked[count - 1];
        if (x_at(p, j) != x) {
            x = x_at(p, j);
            term = expl(-fabsl(beta * (x - top)));
            if (beta * (x - top) > 0) { /* ranked at a beta of the other sign */
                terms =
                    (stretch){terms.before * term, terms.own * term, terms.likeliest_after * term};
                total *= term;
                top = x;
                term = 1;
            }
        }
        total += term;
        if (j < drawn) {
            terms.before += term;
            options.before++;
        } else if (j == drawn) {
            terms.own = term;
            options.own = 1;
        } else {
            terms.likeliest_after = term > terms.likeliest_after ? term : terms.likeliest_after;
            options.likeliest_after = 1;
        }
        if (count < t->fewest) {
            continue;
        }
        long double share = (1 - xi) / total, lapse = xi / count;
        stretch s = {share * terms.before + lapse * options.before,
                     share * terms.own + lapse * options.own,
                     share * terms.likeliest_after + lapse * options.likeliest_after};
        if (holds_u(p, s)) {
            return true;
        }
    }
    return false;
}

static bool is_option(const problem *p, double index) {
    return index >= 0 && index < (double)p->cols;
}

/* A draw or a count, for which more than one value may be right. */
static miss judge_index(const problem *p, const truth *t, double got) {
    if (!takes(p->op, RNG)) {
        bool is_right = got >= (double)t->fewest && got <= (double)t->most;
        return (miss){is_right ? 0 : INFINITY, 0, got,
                      got < (double)t->fewest ? t->fewest : t->most};
    }
    bool (*is_right)(const problem *, const truth *, size_t) =
        takes(p->op, CUT) ? is_right_cut_draw : is_right_draw;
    if (is_option(p, got) && is_right(p, t, (size_t)got)) {
        return (miss){0, 0, got, got};
    }
    size_t want = 0; /* only for the message, so a long row is not searched */
    while (want < p->cols && p->cols <= 5000 && !is_right(p, t, want)) {
        want++;
    }
    return (miss){INFINITY, 0, got, p->cols <= 5000 ? (long double)want : NAN};
}

exact exact_at(const problem *p, const truth *t, const answer *got, result r, size_t j) {
    if (is_per_option(r)) {
        return (r == EACH ? t->each : t->second)[t->kind_of[j]];
    }
    if (is_ranked(r) && !t->status) {
        return r == IDS ? exactly(t->ranked[j]) : t->each[t->kind_of[t->ranked[j]]];
    }
    if (p->op == ACT && r == VALUE && !t->status && is_option(p, *got->out[INDEX])) {
        return t->second[t->kind_of[(size_t)*got->out[INDEX]]];
    }
    return t->single[r];
}

miss worst_miss(const problem *p, const truth *t, const answer *got, result r) {
    if (r == INDEX && takes(p->op, RNG | CUT) && !t->status) {
        return judge_index(p, t, *got->out[r]);
    }
    miss worst = {0};
    for (size_t j = 0, length = length_of(p, got, r); j < length; j++) {
        exact want = exact_at(p, t, got, r, j);
        want.slack += t->flushed;
        double ulp = ulp_error(got->out[r][j], &want, p->f32);
        if (ulp > worst.ulp) {
            worst = (miss){ulp, j, got->out[r][j], want.value};
        }
    }
    return worst;
}
