#include <softmax.h>

const char *softmax_version(void) { return SOFTMAX_VERSION; }

const char *softmax_status_message(softmax_status status) {
    switch (status) {
    case SOFTMAX_OK:
        return "success";
    case SOFTMAX_NULL_POINTER:
        return "a required pointer is NULL; only optional results, loss weights and the executor "
               "may be";
    case SOFTMAX_BAD_LENGTH:
        return "the number of options must be from 1 to 2147483647";
    case SOFTMAX_BAD_BETA:
        return "beta must be a finite number";
    case SOFTMAX_BAD_XI:
        return "xi must be in [0, 1]";
    case SOFTMAX_BAD_BOUNDS:
        return "the bounds must satisfy 0 <= min_prob <= max_prob <= 1 and max_prob > 0";
    case SOFTMAX_BAD_STRIDES:
        return "the rows and strides overflow; an array must span at most PTRDIFF_MAX bytes";
    case SOFTMAX_OVERLAP:
        return "the output strides overlap; each result needs its own element, and in place the "
               "strides must be those of the input";
    case SOFTMAX_BAD_POLICY_STRIDE:
        return "policy_stride must be 0 (one policy) or 1 (one per row)";
    case SOFTMAX_BAD_SCORE:
        return "a score is NaN or +inf; scores must be finite, or -inf for an option not on offer";
    case SOFTMAX_NOTHING_ON_OFFER:
        return "nothing is on offer; at least one score must be finite";
    case SOFTMAX_BAD_WEIGHT:
        return "a weight is negative, NaN or infinite; weights must be finite and non-negative";
    case SOFTMAX_ZERO_WEIGHTS:
        return "every weight is 0; at least one must be positive";
    case SOFTMAX_BAD_ACTION:
        return "the action or category is past the last option; it must name one of the row's";
    case SOFTMAX_BAD_UNIFORM:
        return "the random generator must return a uniform in [0, 1]";
    case SOFTMAX_BAD_GRADIENT:
        return "an upstream gradient or a weight of the loss is NaN or infinite; it must be finite";
    case SOFTMAX_BAD_CUT:
        return "top_p must be in (0, 1] and min_p in [0, 1]; top_p = 1 and min_p = 0 cut nothing";
    }
    return "unknown status";
}
