/* Runs the code in docs/reference.md, on cases that can be worked by hand. */
#include <softmax.h>

#include "reference_snippets.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void assert_near(const float *got, const double *want, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_true(fabs(got[i] - want[i]) < 1e-6);
    }
}

static void a_loaded_die_rolls_its_one_face(void **state) {
    (void)state;
    int32_t face;
    assert_int_equal(roll(42, (const double[6]){[4] = 3}, &face), SOFTMAX_OK);
    assert_int_equal(face, 4);
}

/* After token t, the next two are as likely as each other, and min-p cuts the rest. */
static const float *counting_model(const int32_t *tokens, size_t count) {
    static float logits[10];
    for (int32_t token = 0; token < 10; token++) {
        int32_t ahead = token - tokens[count - 1];
        logits[token] = ahead == 1 || ahead == 2 ? 3.1f : 0;
    }
    return logits;
}

static double nearly_one(void *state) {
    (void)state;
    return 0.999;
}

static void decoding_stops_at_the_end_token_or_when_full(void **state) {
    (void)state;
    const softmax_rng rng = {nearly_one, NULL};
    int32_t tokens[8] = {0};
    size_t count = 1;
    assert_int_equal(decode(counting_model, 10, 6, &rng, tokens, &count, 2), SOFTMAX_OK);
    assert_int_equal(count, 2);
    assert_int_equal(decode(counting_model, 10, 6, &rng, tokens, &count, 8), SOFTMAX_OK);
    assert_int_equal(count, 4);
    assert_memory_equal(tokens, ((int32_t[]){0, 2, 4, 6}), 4 * sizeof *tokens);
}

static void cross_entropy_has_the_gradient_of_its_mean(void **state) {
    (void)state;
    const float logits[] = {0, logf(3), 5, 6};
    float weights[2] = {0}, log_probs[2], d_logits[4];
    assert_int_equal(
        cross_entropy(logits, (int32_t[]){0, -100}, 2, 2, weights, log_probs, d_logits),
        SOFTMAX_OK);
    assert_near(log_probs, (double[]){log(0.25), 0}, 2);
    assert_near(d_logits, (double[]){-0.75 / 2, 0.75 / 2, 0, 0}, 4);
}

/* At a temperature of 2 the teacher is (1/4, 3/4) and the student (1/2, 1/2). */
static void distillation_pulls_the_student_to_the_teacher(void **state) {
    (void)state;
    const float teacher[] = {0, logf(9)}, student[] = {1, 1};
    float loss, d_student[2];
    assert_int_equal(distil(teacher, student, 1, 2, 2, &loss, d_student), SOFTMAX_OK);
    assert_near(&loss, (double[]){0.25 * log(0.5) + 0.75 * log(1.5)}, 1);
    assert_near(d_student, (double[]){0.25 / 2, -0.25 / 2}, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_die_rolls_its_one_face),
        cmocka_unit_test(decoding_stops_at_the_end_token_or_when_full),
        cmocka_unit_test(cross_entropy_has_the_gradient_of_its_mean),
        cmocka_unit_test(distillation_pulls_the_student_to_the_teacher),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
