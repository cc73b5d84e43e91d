/* What does not depend on a back end: the first call, the strings and the generator. */
#include "backends.h"
#include "suite.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

static void *call_when_released(void *gate) {
    const double x[] = {2, 2};
    double probs[2] = {0};
    pthread_rwlock_rdlock(gate);
    softmax_status status = softmax_compute(&(softmax_policy){1, 0}, x, 2, probs);
    pthread_rwlock_unlock(gate);
    return status == SOFTMAX_OK && fabs(probs[1] - 0.5) < 1e-15 ? gate : NULL;
}

static void first_calls_may_race(void **state) {
    (void)state;
    static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
    for (int round = 0; round < 20; round++) {
        pthread_t threads[4];
        forget_backend();
        pthread_rwlock_wrlock(&gate);
        for (size_t i = 0; i < COUNT(threads); i++) {
            assert_int_equal(pthread_create(&threads[i], NULL, call_when_released, &gate), 0);
        }
        pthread_rwlock_unlock(&gate);
        for (size_t i = 0; i < COUNT(threads); i++) {
            void *succeeded = NULL;
            assert_int_equal(pthread_join(threads[i], &succeeded), 0);
            assert_non_null(succeeded);
        }
    }
}

static void best_supported_backend_is_chosen(void **state) {
    (void)state;
    const char *best = backend_name(backend_count() - 1);
    assert_true(select_backend(best));
    for (size_t i = backend_count(); i-- > 0;) {
        if (select_backend(backend_name(i))) {
            best = backend_name(i);
            assert_string_equal(softmax_backend(), best);
        }
    }
    forget_backend();
    assert_string_equal(softmax_backend(), best);
}

/* Otherwise a back end that is wrongly turned down would only ever be skipped. */
static void detection_agrees_with_the_compiler(void **state) {
    (void)state;
#if defined(__x86_64__) && defined(__linux__)
    bool built = backend_count() > 1;
    assert_int_equal(select_backend("avx2"),
                     built && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"));
    assert_int_equal(select_backend("avx512"), built && __builtin_cpu_supports("avx512f") &&
                                                   __builtin_cpu_supports("avx512dq"));
#else
    skip();
#endif
}

static void version_is_that_of_the_header_and_the_build(void **state) {
    (void)state;
    assert_string_equal(softmax_version(), SOFTMAX_VERSION);
    assert_string_equal(softmax_version(), PROJECT_VERSION);
}

static void each_status_has_its_number_and_its_message(void **state) {
    (void)state;
    static const struct {
        softmax_status status;
        const char *names;
    } in_order[] = {
        {SOFTMAX_OK, ""},
        {SOFTMAX_NULL_POINTER, "NULL"},
        {SOFTMAX_BAD_LENGTH, "options"},
        {SOFTMAX_BAD_BETA, "beta"},
        {SOFTMAX_BAD_XI, "xi"},
        {SOFTMAX_BAD_BOUNDS, "min_prob"},
        {SOFTMAX_BAD_STRIDES, "strides"},
        {SOFTMAX_OVERLAP, "overlap"},
        {SOFTMAX_BAD_POLICY_STRIDE, "policy_stride"},
        {SOFTMAX_BAD_SCORE, "score"},
        {SOFTMAX_NOTHING_ON_OFFER, "offer"},
        {SOFTMAX_BAD_WEIGHT, "weight"},
        {SOFTMAX_ZERO_WEIGHTS, "weight"},
        {SOFTMAX_BAD_ACTION, "action"},
        {SOFTMAX_BAD_UNIFORM, "[0, 1]"},
        {SOFTMAX_BAD_GRADIENT, "gradient"},
        {SOFTMAX_BAD_CUT, "top_p"},
    };
    const char *unknown = softmax_status_message((softmax_status)COUNT(in_order));
    assert_string_equal(softmax_status_message((softmax_status)-1), unknown);
    for (size_t i = 0; i < COUNT(in_order); i++) {
        const char *message = softmax_status_message(in_order[i].status);
        assert_int_equal(in_order[i].status, i);
        assert_non_null(strstr(message, in_order[i].names));
        assert_string_not_equal(message, unknown);
        for (size_t k = 0; k < i; k++) {
            assert_string_not_equal(message, softmax_status_message(in_order[k].status));
        }
    }
}

/* The vector of Rosetta Code's "Pseudo-random numbers/Splitmix64". */
static void seed_is_expanded_by_splitmix64(void **state) {
    (void)state;
    const uint64_t published[] = {6457827717110365317U, 3203168211198807973U, 9817491932198370423U,
                                  4593380528125082431U};
    softmax_prng prng;
    softmax_prng_seed(&prng, 1234567);
    assert_memory_equal(prng.state, published, sizeof published);
}

static void expect_stream(softmax_prng prng, const uint64_t published[10]) {
    for (size_t i = 0; i < 10; i++) {
        assert_true(softmax_prng_uniform(&prng) == (double)(published[i] >> 11) * 0x1p-53);
    }
}

/* The vectors of the Rust crate rand, the first made with Blackman and Vigna's own program. */
static void stream_is_xoshiro256_plus_plus(void **state) {
    (void)state;
    const uint64_t from_1_2_3_4[] = {41943041U,
                                     58720359U,
                                     3588806011781223U,
                                     3591011842654386U,
                                     9228616714210784205U,
                                     9973669472204895162U,
                                     14011001112246962877U,
                                     12406186145184390807U,
                                     15849039046786891736U,
                                     10450023813501588000U};
    const uint64_t from_seed_0[] = {
        5987356902031041503U, 7051070477665621255U, 6633766593972829180U,  211316841551650330U,
        9136120204379184874U, 379361710973160858U,  15813423377499357806U, 15596884590815070553U,
        5439680534584881407U, 1369371744833522710U};
    softmax_prng prng = {{1, 2, 3, 4}};
    expect_stream(prng, from_1_2_3_4);
    softmax_prng_seed(&prng, 0);
    expect_stream(prng, from_seed_0);
}

static void null_generator_gives_no_number(void **state) {
    (void)state;
    softmax_prng_seed(NULL, 1);
    assert_true(isnan(softmax_prng_uniform(NULL)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_calls_may_race),
        cmocka_unit_test(best_supported_backend_is_chosen),
        cmocka_unit_test(detection_agrees_with_the_compiler),
        cmocka_unit_test(version_is_that_of_the_header_and_the_build),
        cmocka_unit_test(each_status_has_its_number_and_its_message),
        cmocka_unit_test(seed_is_expanded_by_splitmix64),
        cmocka_unit_test(stream_is_xoshiro256_plus_plus),
        cmocka_unit_test(null_generator_gives_no_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
