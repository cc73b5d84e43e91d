/* mode and entropy on rows with known results. */
#include "example.h"

#include <stdlib.h>

static const double ln2 = 0.6931471805599453;

static void zero_times_log_zero_is_zero(void) {
    EXPECT(ENTROPY, .x = LIST(0.2, 0, 0.8), .value = LIST(0.5004024235381879));
    EXPECT(ENTROPY, .x = LIST(-0.0, 7, 0), .value = LIST(0));
}

static void entropy_is_of_the_normalised_weights(void) {
    const double sizes[] = {3, in_f32 ? FLT_MAX : DBL_MAX, in_f32 ? FLT_TRUE_MIN : DBL_TRUE_MIN};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        EXPECT(ENTROPY, .x = LIST(sizes[i]), .n = 2, .value = LIST(ln2));
        EXPECT(ENTROPY, .x = LIST(sizes[i]), .n = 128, .value = LIST(7 * ln2));
    }
}

static void entropy_keeps_the_term_of_a_dominant_weight(void) {
    EXPECT(ENTROPY, .x = LIST(1, 0x1p-80), .value = LIST(0x1p-80 * (1 + 80 * ln2)));
}

static void mode_tells_neighbours_and_subnormals_apart(void) {
    double step = in_f32 ? FLT_EPSILON : DBL_EPSILON, tiny = in_f32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    EXPECT(MODE, .x = LIST(1, 1 + step, 1), .index = LIST(1));
    EXPECT(MODE, .x = LIST(-0.0, tiny, 2 * tiny, 0), .index = LIST(2));
}

static void mode_takes_the_first_of_equals(void) {
    static const size_t lengths[] = {2, 9, 17, 33, 70, 300};
    dice d = 4;
    for (size_t l = 0; l < COUNT(lengths); l++) {
        problem p = ordinary(MODE, lengths[l], lengths[l], &d);
        for (size_t i = 0; i < p.rows; i++) {
            double *row = p.x + i * p.cols;
            row[i] = row[i + below(&d, p.cols - i)] = 2;
        }
        check_every_path(&p);
        free_problem(&p);
    }
}

/* Float cannot count this far, so an index must not be kept in one. The pages stay unwritten. */
static void index_is_exact_beyond_two_to_the_24(void) {
    const size_t n = (1 << 24) + 4, last = n - 3;
    void *x = allocate(n, in_f32 ? sizeof(float) : sizeof(double));
    if (in_f32) {
        ((float *)x)[last] = 1;
    } else {
        ((double *)x)[last] = 1;
    }
    int32_t index = 0;
    call c = {
        MODE, in_f32, true, .x = x, .batch = &(softmax_batch){.cols = n}, .out[INDEX] = &index};
    assert_int_equal(invoke(&c), SOFTMAX_OK);
    assert_int_equal(index, last);
    free(x);
}

const test weight_tests[] = {
    ONCE(zero_times_log_zero_is_zero),
    ONCE(entropy_is_of_the_normalised_weights),
    ONCE(entropy_keeps_the_term_of_a_dominant_weight),
    ONCE(mode_tells_neighbours_and_subnormals_apart),
    ONCE(mode_takes_the_first_of_equals),
    ONCE(index_is_exact_beyond_two_to_the_24),
    {0},
};
