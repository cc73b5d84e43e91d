/* Lends the library OpenMP's threads through an executor. */
#include "cli.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "openmp [FLAG VALUE]...\n"
                            "Computes a batch of random scores on one thread, then on OpenMP's,\n"
                            "and compares the results. OMP_NUM_THREADS sets the number of threads.";

/* The loop is all that an executor needs. This one also counts its tasks, in `context`. */
static void parallel_for(void *context, void (*task)(void *, size_t), void *arg, size_t count) {
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        task(arg, i);
    }
    *(size_t *)context += count;
}

int main(int argc, char **argv) {
    (void)argc;
    double rows = 10000, cols = 100;
    const flag flags[] = {
        {"--rows", "rows in the batch", &rows, 1, INT32_MAX},
        {"--cols", "options in a row", &cols, 1, INT32_MAX / sizeof(double)},
        {0},
    };
    parse_arguments(usage, flags, argv, NULL);

    softmax_batch batch = {.rows = (size_t)rows, .cols = (size_t)cols};
    const size_t row_size = batch.cols * sizeof(double);
    double *scores = allocate(batch.rows, row_size);
    double *serial = allocate(batch.rows, row_size), *parallel = allocate(batch.rows, row_size);
    softmax_prng prng;
    softmax_prng_seed(&prng, 1);
    for (size_t i = 0; i < batch.rows * batch.cols; i++) {
        scores[i] = softmax_prng_uniform(&prng);
    }

    const softmax_policy policy = {.beta = 5};
    check(softmax_compute_batch(&policy, scores, &batch, serial));

    size_t tasks = 0;
    const softmax_executor executor = {parallel_for, &tasks};
    batch.executor = &executor;
    check(softmax_compute_batch(&policy, scores, &batch, parallel));

    if (memcmp(serial, parallel, batch.rows * row_size) != 0) {
        fail("the threads changed the result");
    }
    if (tasks) {
        printf("%zu tasks on %d threads gave the same bits as one thread.\n", tasks,
               omp_get_max_threads());
    } else {
        puts("The batch was not worth splitting, so it ran on the calling thread.");
    }
    free(scores);
    free(serial);
    free(parallel);
    finish();
}
