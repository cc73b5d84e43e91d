/* The library as a contender. */
#include "../harness/operation_list.h"
#include "problem.h"

/* The arguments for row i, which is 0 in a batch. */
#define POLICY (p->policy + i * p->batch.policy_stride)
#define BETA p->policy->beta
#define BOUNDS p->min_prob, p->max_prob
#define IN(array) (p->array + (ptrdiff_t)i * p->batch.in.row)
#define OUT(array) (p->array + (ptrdiff_t)i * p->batch.out.row)
#define AT(array) (p->array + i)
#define LIST(array) (p->array + list_width(p) * i)
#define VALUE_AT(array) p->array[i]

/* `given` passes an argument that has one value per row. */
#define compute_WITH(n, given) POLICY, IN(x), n, OUT(out)
#define irreducible_noise_WITH compute_WITH
#define log_probs_WITH compute_WITH
#define choice_WITH(n, given) POLICY, IN(x), n, &rng, AT(index)
#define categorical_WITH(n, given) BOUNDS, IN(x), n, OUT(out)
#define sample_WITH(n, given) IN(x), n, &rng, AT(index)
#define mode_WITH(n, given) IN(x), n, AT(index)
#define entropy_WITH(n, given) IN(x), n, AT(entropy)
#define logsumexp_WITH(n, given) BETA, IN(x), n, AT(value)
#define log_likelihood_WITH(n, given)                                                              \
    POLICY, IN(x), n, given(action), AT(value), AT(d_beta), AT(d_xi), OUT(out)
#define categorical_log_prob_WITH(n, given) BOUNDS, IN(x), n, given(action), AT(value), OUT(out)
#define top_WITH(n, given) POLICY, &p->cut, IN(x), n, AT(count), LIST(ids), LIST(out)
#define top_choice_WITH(n, given) POLICY, &p->cut, IN(x), n, &rng, AT(index)
#define act_WITH(n, given) POLICY, IN(x), n, &rng, AT(index), AT(value), AT(entropy)
#define evaluate_WITH(n, given)                                                                    \
    POLICY, IN(x), n, given(action), given(log_prob_weight), given(entropy_weight), AT(value),     \
        AT(entropy), OUT(out)
#define backward_WITH(n, given) BETA, IN(x), IN(y), n, OUT(out)
#define kl_WITH(n, given) BETA, IN(x), IN(y), n, AT(value), OUT(out), OUT(d_y)

#define ENTRY_AS(function, suffix) ((__typeof__(function##suffix) *)p->entry)
#define CALL(function, suffix) ENTRY_AS(function, suffix)

#define DEFINE(constant, name)                                                                     \
    static void name(problem *p) {                                                                 \
        const softmax_rng rng __attribute__((unused)) = {p->uniform, &p->prng};                    \
        size_t i = 0;                                                                              \
        if (!p->by_row) {                                                                          \
            p->status = CALL(softmax_##name##_batch, SUFFIX)(name##_WITH(&p->batch, AT));          \
            return;                                                                                \
        }                                                                                          \
        for (; i < p->batch.rows; i++) {                                                           \
            p->status = CALL(softmax_##name, SUFFIX)(name##_WITH(p->batch.cols, VALUE_AT));        \
        }                                                                                          \
    }
EACH_OPERATION(DEFINE)

#define ENTRY(constant, name) name,
contender *const TABLE[] = {EACH_OPERATION(ENTRY)};
