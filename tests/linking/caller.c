/* A user's program, in the subset that C and C++ share. It prints caller.expected or, given any
 * argument, the name of the back end. */
#include <softmax.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1) {
        return puts(softmax_backend()) < 0;
    }
    /* Parsed, because a caller built with -ffast-math may not spell them. */
    const double masked = strtod("-inf", NULL), not_a_number = strtod("nan", NULL);
    const softmax_policy plain = {5, 0}, noisy = {1.5, 0.1};
    double p[3];

    const double scores[] = {0.1, 0, 0.2};
    int status = softmax_compute(&plain, scores, 3, p);
    printf("policy: status %d, %.8f %.8f %.8f\n", status, p[0], p[1], p[2]);

    const double offers[] = {0.4, masked, 0.9};
    status = softmax_irreducible_noise(&noisy, offers, 3, p);
    printf("noise and mask: status %d, %.8f %.8f %.8f\n", status, p[0], p[1], p[2]);

    float large[] = {1000, 1000};
    status = softmax_compute_f32(&plain, large, 2, large);
    printf("large floats: status %d, %.4f %.4f\n", status, large[0], large[1]);

    const double bad[] = {0, not_a_number};
    status = softmax_compute(&plain, bad, 2, p);
    printf("bad score: status %d\n", status);
}
