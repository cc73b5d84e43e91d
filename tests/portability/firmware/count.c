/* Counts the instructions of one call beside a plain loop's, and checks that the two agree. Under
 * qemu's -icount shift=0 an instruction takes 1 ns, so the board's 25 MHz timer counts them. */
#include <softmax.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLS = 200, MOST_OPTIONS = 64, INSTRUCTIONS_PER_TICK = 40, TIMER_MASK = 0xffffff };

static volatile struct { uint32_t control, reload, current; } *const systick = (void *)0xe000e010;

static const softmax_policy policy = {.beta = 1.5};
static float scores[CALLS][MOST_OPTIONS];
static softmax_prng prng;

/* Each contender writes probabilities, or the action as results[0]. */
typedef void contender(const float *x, size_t n, float *results);

static float plain_terms(const float *x, size_t n, float *terms) {
    float peak = x[0], total = 0;
    for (size_t j = 1; j < n; j++) {
        peak = x[j] > peak ? x[j] : peak;
    }
    for (size_t j = 0; j < n; j++) {
        total += terms[j] = expf((float)policy.beta * (x[j] - peak));
    }
    return total;
}

static void plain_compute(const float *x, size_t n, float *results) {
    const float scale = 1 / plain_terms(x, n, results);
    for (size_t j = 0; j < n; j++) {
        results[j] *= scale;
    }
}

static void plain_choice(const float *x, size_t n, float *results) {
    float terms[MOST_OPTIONS];
    float left = plain_terms(x, n, terms) * (float)softmax_prng_uniform(&prng);
    size_t action = 0;
    while (action + 1 < n && (left -= terms[action]) >= 0) {
        action++;
    }
    *results = (float)action;
}

static void our_compute(const float *x, size_t n, float *results) {
    softmax_compute_f32(&policy, x, n, results);
}

static void our_choice(const float *x, size_t n, float *results) {
    int32_t action;
    softmax_choice_f32(&policy, x, n, &(softmax_rng){softmax_prng_uniform, &prng}, &action);
    *results = (float)action;
}

static double instructions(contender *volatile call, size_t n, float results[][MOST_OPTIONS]) {
    softmax_prng_seed(&prng, 2);
    const uint32_t start = systick->current;
    for (int i = 0; i < CALLS; i++) {
        call(scores[i], n, results[i]);
    }
    return (double)((start - systick->current) & TIMER_MASK) * INSTRUCTIONS_PER_TICK / CALLS;
}

static void compare(const char *name, contender *ours, contender *plain, size_t n, size_t width) {
    static float got[CALLS][MOST_OPTIONS], want[CALLS][MOST_OPTIONS];
    const double our_count = instructions(ours, n, got), plain_count = instructions(plain, n, want);
    printf("%-11s %7u %10.0f %10.0f %5.2f\n", name, (unsigned)n, our_count, plain_count,
           our_count / plain_count);
    for (int i = 0; i < CALLS; i++) {
        for (size_t j = 0; j < width; j++) {
            if (!(fabsf(got[i][j] - want[i][j]) <= 1e-5f * want[i][j])) {
                printf("%g is not the plain loop's %g\n", got[i][j], want[i][j]);
                exit(EXIT_FAILURE);
            }
        }
    }
}

int main(void) {
    enum { RUN_ON_CPU_CLOCK = 5 };
    systick->reload = TIMER_MASK;
    systick->control = RUN_ON_CPU_CLOCK;
    softmax_prng_seed(&prng, 1);
    for (int i = 0; i < CALLS; i++) {
        for (int j = 0; j < MOST_OPTIONS; j++) {
            scores[i][j] = (float)(10 * softmax_prng_uniform(&prng) - 5);
        }
    }

    static const size_t lengths[] = {2, 4, 16, MOST_OPTIONS};
    puts("call        options libsoftmax plain loop ratio");
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        compare("compute_f32", our_compute, plain_compute, lengths[i], lengths[i]);
        compare("choice_f32", our_choice, plain_choice, lengths[i], 1);
    }
}
