/* A program with no I/O. What it gains in size with -DCOMPUTE or -DCHOICE is that call's cost. */
#include <softmax.h>

softmax_policy policy = {.beta = 5};
float scores[] = {0.1f, 0, 0.2f};

#ifdef CHOICE
static double half(void *state) {
    (void)state;
    return 0.5;
}
#endif

int main(void) {
#if defined(COMPUTE)
    return softmax_compute_f32(&policy, scores, 3, scores);
#elif defined(CHOICE)
    int32_t action;
    return softmax_choice_f32(&policy, scores, 3, &(softmax_rng){half, NULL}, &action);
#else
    return 0;
#endif
}
