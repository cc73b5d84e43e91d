/* Run by hand on a 64-bit machine with 10 GiB free. Shows that the time of one row is linear from a
 * million to 100 million options with no extra memory, and checks a batch of over 2^31 elements. */
#include <softmax.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { LONGEST = 100000000, REPEATS = 3, NOISE_KIB = 2048 };

typedef enum job { COMPUTE, LOG_PROBS, CHOICE, LIKELIHOOD, JOBS } job;
static const char *const job_names[JOBS] = {"compute", "log_probs", "choice", "log_likelihood"};

static const softmax_policy policy = {3.7, 0.01};

static double seconds(void) {
    struct timespec now;
    return timespec_get(&now, TIME_UTC) ? (double)now.tv_sec + 1e-9 * (double)now.tv_nsec : NAN;
}

static long peak_kib(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) ? 0 : usage.ru_maxrss;
}

static softmax_status run(job j, const float *x, size_t n, float *out) {
    softmax_prng prng;
    softmax_prng_seed(&prng, n);
    int32_t action;
    float value, d_beta, d_xi;
    switch (j) {
    case COMPUTE:
        return softmax_compute_f32(&policy, x, n, out);
    case LOG_PROBS:
        return softmax_log_probs_f32(&policy, x, n, out);
    case CHOICE:
        return softmax_choice_f32(&policy, x, n, &(softmax_rng){softmax_prng_uniform, &prng},
                                  &action);
    default:
        return softmax_log_likelihood_f32(&policy, x, n, 0, &value, &d_beta, &d_xi, out);
    }
}

static bool time_long_rows(float *x, float *out) {
    static const size_t lengths[] = {1000000, 3000000, 10000000, 30000000, LONGEST};
    for (size_t i = 0; i < LONGEST; i++) {
        x[i] = out[i] = (float)(i * 7919 % 1000) / 500;
    }
    bool ok = true;
    printf("| Operation (float, %s) | Options | ns per option |\n|---|--:|--:|\n",
           softmax_backend());
    for (job j = 0; j < JOBS; j++) {
        ok &= run(j, x, 10000, out) == SOFTMAX_OK; /* brings in the code, which counts as memory */
    }
    long before = peak_kib();
    for (job j = 0; j < JOBS; j++) {
        for (size_t l = 0; l < sizeof lengths / sizeof *lengths; l++) {
            double best = INFINITY;
            for (int repeat = 0; repeat < REPEATS; repeat++) {
                double start = seconds();
                ok &= run(j, x, lengths[l], out) == SOFTMAX_OK;
                best = fmin(best, seconds() - start);
            }
            printf("| %s | %zu | %.3f |\n", job_names[j], lengths[l],
                   1e9 * best / (double)lengths[l]);
        }
    }
    long grown = peak_kib() - before;
    printf("\nPeak memory grew by %ld KiB.\n", grown);
    return ok && grown < NOISE_KIB;
}

/* Row i has a 1 in option i % cols and zeros elsewhere, so an offset that wraps shows. */
static bool check_huge_batch(float *x, size_t rows, size_t cols, softmax_strides s) {
    for (size_t k = 0; k < rows * cols; k++) {
        x[k] = 0;
    }
    for (size_t i = 0; i < rows; i++) {
        x[i * (size_t)s.row + i % cols * (size_t)s.col] = 1;
    }
    softmax_batch batch = {.rows = rows, .cols = cols, .in = s, .out = s};
    double start = seconds();
    softmax_status status = softmax_compute_batch_f32(&policy, x, &batch, x);
    double elapsed = seconds() - start;

    const double rest = 1 / (exp(policy.beta) + (double)cols - 1), top = exp(policy.beta) * rest;
    size_t wrong = 0;
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0, one = i % cols; j < cols; j++) {
            double want = j == one ? top : rest;
            wrong += !(fabs(x[i * (size_t)s.row + j * (size_t)s.col] - want) <= 1e-6 * want);
        }
    }
    printf("%zu rows of %zu, strides {%td, %td}, in place: %s in %.1f s, %zu wrong.\n", rows, cols,
           s.row, s.col, softmax_status_message(status), elapsed, wrong);
    return status == SOFTMAX_OK && wrong == 0;
}

int main(void) {
    const size_t elements = ((size_t)1 << 31) + ((size_t)1 << 24), thirds = elements / 3;
    float *memory = sizeof(size_t) > 4 ? calloc(elements, sizeof *memory) : NULL;
    if (!memory) {
        (void)fputs("cannot allocate 8.1 GiB\n", stderr);
        return EXIT_FAILURE;
    }
    bool ok = time_long_rows(memory, memory + LONGEST);
    ok &= check_huge_batch(memory, elements / 1001, 1001, (softmax_strides){1001, 1});
    ok &= check_huge_batch(memory, thirds, 3, (softmax_strides){3, 1});
    ok &= check_huge_batch(memory, thirds, 3, (softmax_strides){1, (ptrdiff_t)thirds});
    free(memory);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
